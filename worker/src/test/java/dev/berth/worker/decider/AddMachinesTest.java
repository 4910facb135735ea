package dev.berth.worker.decider;

import static dev.berth.schemas.error.ErrorCode.ABORTED;
import static dev.berth.schemas.error.ErrorCode.INSTANCE_CONFLICT;
import static dev.berth.schemas.error.ErrorCode.MACHINE_NOT_FOUND;
import static dev.berth.schemas.error.ErrorCode.MODEL_EXISTS;
import static dev.berth.schemas.error.ErrorCode.MODEL_NOT_FOUND;
import static dev.berth.schemas.error.ErrorCode.PROVIDER_REFUSED;
import static dev.berth.schemas.error.ErrorCode.QUOTA_EXCEEDED;
import static dev.berth.schemas.error.ErrorCode.UNSUPPORTED;
import static dev.berth.schemas.summary.RequestState.ACCEPTED;
import static dev.berth.schemas.summary.RequestState.FAILED;
import static dev.berth.schemas.summary.RequestState.PARTIAL;
import static dev.berth.schemas.summary.RequestState.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.result.Result;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.provider.sim.SimSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddMachinesTest {
    private final MemoryFleet fleet = MemoryFleet.withModel("'constraints':'mem=1G cores=2'");

    @Test
    void anItemMayNameAMachineThatAnEarlierOneMakesAndWaitsForIt() {
        Feed.Report report =
                fleet.addMachines("{},{'placement':'lxd:0','count':2},{'containerType':'kvm','parent':'0/lxd/1'}");

        assertThat(report.machines()).containsExactly("0", "0/lxd/0", "0/lxd/1", "0/lxd/1/kvm/0");
        assertThat(fleet.cloud.calls)
                .containsExactly("create 0", "create 0/lxd/0", "create 0/lxd/1", "create 0/lxd/1/kvm/0");
        assertThat(fleet.cloud.server("0/lxd/1/kvm/0").target.hosts())
                .extracting(host -> host.machine().text())
                .containsExactly("0", "0/lxd/1");
        assertThat(report.items.get(0).instanceId()).matches("berth-[0-9a-f]{6}-0");
        assertThat(report.items.get(0).addresses()).containsExactly("192.0.2.1");
    }

    @Test
    void aBareContainerTypeMakesAHostAndBothGetTheConstraints() {
        Feed.Report report = fleet.addMachines("{'placement':'lxc','constraints':'mem=4G cores=','disks':['10G,2']}");

        assertThat(report.machines()).containsExactly("0/lxd/0");
        assertThat(report.status.notices()).containsExactly("\"lxc\" is read as \"lxd\"");
        assertThat(fleet.feed.machines()).extracting(MachineView::constraints).containsOnly(Map.of("mem", 4096));
        assertThat(fleet.feed.machine("0").disks()).isEmpty();
        assertThat(fleet.feed.machine("0/lxd/0").disks())
                .containsExactly(new Volume("default", 10240), new Volume("default", 10240));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'placement':'0'                            | INVALID_PLACEMENT   | machines[1]
            'placement':'other:zone=a'                 | INVALID_PLACEMENT   | machines[1]
            'placement':'lxd:9'                        | MACHINE_NOT_FOUND   | machines[1]
            'placement':'lxd:x'                        | INVALID_MACHINE_ID  | machines[1].placement
            'parent':'0'                               | INVALID_MACHINE     | machines[1].parent
            'containerType':'lxd','placement':'zone=a' | INVALID_MACHINE     | machines[1].placement
            'containerType':'none'                     | INVALID_PLACEMENT   | machines[1].containerType
            'instanceId':'i-1'                         | INVALID_MACHINE     | machines[1].nonce
            'base':'plan9'                             | INVALID_BASE        | machines[1].base
            'base':'noble','series':'jammy'            | INVALID_MACHINE     | machines[1].series
            'jobs':['manage-model']                    | INVALID_MACHINE     | machines[1].jobs
            'disks':['fast,0']                         | INVALID_DISKS       | machines[1].disks
            'disks':['65']                             | LIMIT_EXCEEDED      | machines[1].disks
            'constraints':'mme=4G'                     | INVALID_CONSTRAINTS | machines[1].constraints
            'constraints':'tags=a'                     | UNSUPPORTED         | machines[1].constraints.tags
            'labels':{'a b':'c'}                       | INVALID_MACHINE     | machines[1].labels
            """)
    void aBadItemFailsAloneAndUsesNoId(String entry, ErrorCode code, String field) {
        Feed.Report report = fleet.addMachines("{},{" + entry + "},{}");

        assertThat(report.state()).isEqualTo(PARTIAL);
        assertThat(report.machines()).containsExactly("0", "1");
        assertThat(report.faults()).extracting(Fault::code, Fault::field).containsExactly(tuple(code, field));
    }

    @Test
    void seriesAndScopedDirectivesAreUnderstood() {
        fleet.addMachines("{'series':'jammy','placement':'m:zone=a','instanceId':'dropped'},{}");

        assertThat(fleet.feed.machines())
                .extracting(machine -> machine.base().toString(), MachineView::zone)
                .containsExactly(tuple("ubuntu@22.04", "a"), tuple("ubuntu@24.04", null));
        assertThat(fleet.feed.machine("0").instanceId()).startsWith("berth-");
    }

    @Test
    void anExistingInstanceIsRecordedOnceAndNeverTouched() {
        String entry = "{'instanceId':'i-1','nonce':'n','addresses':['192.0.2.9'],'hardware':'mem=8G'}";
        Feed.Report report = fleet.addMachines(entry + "," + entry);
        fleet.run("'op':'remove-machines','machines':['0']");
        fleet.pass(Duration.ofHours(1));

        assertThat(report.codes()).containsExactly(INSTANCE_CONFLICT);
        assertThat(report.items.get(0).addresses()).containsExactly("192.0.2.9");
        assertThat(fleet.cloud.calls).isEmpty();
        assertThat(fleet.addMachines(entry).machines()).containsExactly("1");
    }

    @Test
    void theQuotaCountsMachinesInFlight() {
        MemoryFleet limited = MemoryFleet.withModel("'maxMachines':3");
        List<Feed.Report> racing = IntStream.range(0, 100)
                .mapToObj(each -> limited.send("'op':'add-machines','machines':[{}]"))
                .toList();
        racing.forEach(limited::finish);

        assertThat(limited.cloud.machines()).containsExactly("0", "1", "2");
        assertThat(racing.get(3).codes()).containsExactly(QUOTA_EXCEEDED);
    }

    @Test
    void aContainerFailsWithItsHostAndNamesIt() {
        fleet.cloud.beforeCreate = order -> FakeCloud.failure(PROVIDER_REFUSED, "no such image");
        Feed.Report host = fleet.send("'op':'add-machines','machines':[{}]");
        Feed.Report container = fleet.addMachines("{'placement':'lxd:0'}");

        assertThat(fleet.finish(host).state()).isEqualTo(FAILED);
        assertThat(container.faults())
                .extracting(Fault::message)
                .containsExactly("its host, machine 0, failed: no such image");
        assertThat(fleet.feed.states()).containsExactly("0 failed", "0/lxd/0 failed");
    }

    @Test
    void theSameIdGivesTheFirstAnswerAndOtherContentIsRefused() {
        fleet.run("'id':'job','op':'add-machines','machines':[{'labels':{'a':'1','b':'2'}}]");
        fleet.run("'machines':[{'labels':{'b':'2','a':'1'}}],'op':'add-machines','id':'job'");
        fleet.run("'id':'job','op':'add-machines','machines':[{'count':2}]");

        assertThat(fleet.feed.verdicts)
                .extracting(Result.Resubmitted::sameContent)
                .containsExactly(true, false);
        assertThat(fleet.cloud.machines()).containsExactly("0");
    }

    @Test
    void dryRunsAndRejectionsUseNeitherTheirIdNorAMachineId() {
        Feed.Report dry = fleet.run(
                "'id':'job','dryRun':true,'op':'add-machines','machines':[{'count':2},{'placement':'lxd:7'}]");
        Feed.Report rejected =
                fleet.run("'id':'job','op':'add-machines','atomic':true,'machines':[{},{'placement':'lxd:7'}]");

        assertThat(dry.machines()).containsExactly("0", "1");
        assertThat(dry.state()).isEqualTo(PARTIAL);
        assertThat(rejected.state()).isEqualTo(REJECTED);
        assertThat(rejected.codes()).containsExactly(ABORTED, MACHINE_NOT_FOUND);
        assertThat(fleet.feed.machines()).isEmpty();
        assertThat(fleet.run("'id':'job','op':'add-machines','machines':[{}]").machines())
                .containsExactly("0");
    }

    @Test
    void anUnknownPoolIsLookedUpBeforeItIsRefusedAndLaterRequestsKeepTheirOrder() {
        fleet.cloud.facts = new ProviderFacts(Set.of("real-a"), Set.of());
        Feed.Report first = fleet.send("'op':'add-machines','machines':[{'disks':['real-b']},{'disks':['real-a']}]");
        Feed.Report second = fleet.send("'op':'add-machines','machines':[{'placement':'lxd:0'}]");
        assertThat(second.state()).isEqualTo(ACCEPTED);

        assertThat(fleet.finish(second).machines()).containsExactly("0/lxd/0");
        assertThat(first.codes()).containsExactly(UNSUPPORTED);
        fleet.cloud.facts = new ProviderFacts(Set.of("real-a", "real-b"), Set.of());
        assertThat(fleet.addMachines("{'disks':['real-b']}").machines()).containsExactly("1");
        assertThat(fleet.cloud.calls).filteredOn("survey"::equals).hasSize(2);
    }

    @Test
    void aModelThatIsMissingOrWhoseProviderIsGoneFailsByName() {
        assertThat(fleet.run("'model':'other','op':'add-machines','machines':[{}]")
                        .codes())
                .containsExactly(MODEL_NOT_FOUND);
        assertThat(fleet.run("'op':'add-model'").codes()).containsExactly(MODEL_EXISTS);
        fleet.restart(new DeciderSettings(Map.of("toy", SimSettings.DEFAULT.rules()), Policies.NONE));

        assertThat(fleet.addMachines("{}").faults())
                .extracting(Fault::message)
                .containsExactly("provider \"cloud\" is not in the configuration");
    }

    @Test
    void theLargestMachinesStillFitTheirRecords() {
        String labels = IntStream.range(0, 32)
                .mapToObj(each -> "'k" + each + "':'" + "\\u0001".repeat(120) + "'")
                .collect(Collectors.joining(","));
        String entries = IntStream.range(0, 2)
                .mapToObj(each -> "{'count':300,'disks':['64'],'labels':{" + labels + "},'userData':'" + each
                        + "€".repeat(Limits.USER_DATA_CHARACTERS - 1) + "'}")
                .collect(Collectors.joining(","));
        MemoryFleet wide = MemoryFleet.withModel("", SimSettings.DEFAULT.rules());

        assertThat(wide.addMachines(entries).machines()).hasSize(600);
        assertThat(wide.feed.latest.toString()).doesNotContain("€");
    }

    @Test
    void oneRequestReadsNoMoreBesideALargeFleetAndABatchPublishesEachMachineAboutOnce() {
        MemoryFleet wide = MemoryFleet.withModel("", SimSettings.DEFAULT.rules());
        IntSupplier readsForOne = () -> {
            wide.reads = 0;
            wide.addMachines("{'labels':{'a':'b'}}");
            wide.run("'op':'remove-machines','labels':{'a':'b'}");
            wide.run("'op':'add-units','application':'web'");
            return wide.reads;
        };
        wide.addMachines("{'count':10}");
        int small = readsForOne.getAsInt();
        wide.addMachines("{'count':10000}");

        assertThat(readsForOne.getAsInt()).isLessThan(small + 20);
        assertThat(wide.feed.machineRecords).isLessThan(11_200);
    }

    @Test
    void theWholeOfASlowBatchIsListedAsPendingBeforeLong() {
        fleet.send("'op':'add-machines','machines':[{'count':6000}]");
        fleet.passUnserved(Duration.ofSeconds(5));

        assertThat(fleet.feed.machines()).hasSize(6000).allMatch(machine -> machine.state() == MachineState.PENDING);
    }
}
