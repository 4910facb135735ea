package dev.berth.worker.decider;

import static dev.berth.schemas.error.ErrorCode.INVALID_BASE;
import static dev.berth.schemas.error.ErrorCode.MACHINE_NOT_FOUND;
import static dev.berth.schemas.error.ErrorCode.PROVIDER_REFUSED;
import static dev.berth.schemas.summary.RequestState.FAILED;
import static dev.berth.schemas.summary.RequestState.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.worker.provider.Throughput;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnitsTest {
    private final MemoryFleet fleet = MemoryFleet.withModel("");

    private Feed.Report addUnits(String fields) {
        return fleet.run("'op':'add-units','application':'web'," + fields);
    }

    private Feed.Report scale(String fields) {
        return fleet.run("'op':'scale','application':'web'," + fields);
    }

    @Test
    void aUnitReusesOnlyACleanEmptyMachineThatFits() {
        fleet.addMachines(
                "{'constraints':'mem=1G'},{'constraints':'mem=8G','base':'jammy'},{'constraints':'mem=8G','jobs':['manage-networking']},"
                        + "{'constraints':'mem=8G','placement':'lxd'},{'constraints':'mem=8G','count':2}");
        fleet.run("'op':'add-machines','ttl':'1h','machines':[{'constraints':'mem=8G'}]");
        fleet.run("'op':'add-units','application':'old','to':['4']");
        fleet.run("'op':'remove-application','application':'old'");

        assertThat(addUnits("'count':2,'constraints':'mem=4G'").units()).containsExactly("web/0@5", "web/1@7");
    }

    @Test
    void aPendingMachineIsTakenOnceAndNeverFromARequestThatMayBeUndone() {
        fleet.send("'op':'add-machines','atomic':true,'machines':[{}]");
        fleet.send("'op':'add-machines','machines':[{}]");
        Feed.Report first = fleet.send("'op':'add-units','application':'web','count':2");
        Feed.Report second = fleet.send("'op':'add-units','application':'db'");

        assertThat(fleet.finish(first).units()).containsExactly("web/0@1", "web/1@2");
        assertThat(fleet.finish(second).units()).containsExactly("db/0@3");
    }

    @Test
    void unitsTakeTheirPlacementsInOrderAndTheRestFollowThePolicy() {
        fleet.addMachines("{},{'base':'jammy'}");
        Feed.Report report = addUnits("'count':6,'to':['0','lxd:0','1','lxd:9','lxd']");

        assertThat(report.units()).containsExactly("web/0@0", "web/1@0/lxd/0", "web/2@2/lxd/0", "web/3@3");
        assertThat(report.faults())
                .extracting(Fault::code, Fault::field)
                .containsExactly(tuple(INVALID_BASE, "to[2]"), tuple(MACHINE_NOT_FOUND, "to[3]"));
    }

    @Test
    void ambiguousOrSurplusPlacementsAreRejectedAndLeaveNoApplication() {
        fleet.addMachines("{}");

        assertThat(addUnits("'count':2,'to':['lxd:0']").state()).isEqualTo(REJECTED);
        assertThat(addUnits("'to':['0','0']").state()).isEqualTo(REJECTED);
        assertThat(addUnits("'to':['9']").state()).isEqualTo(FAILED);
        assertThat(fleet.feed.application("web")).isNull();
    }

    @Test
    void anApplicationIsSpreadOverZones() {
        MemoryFleet zoned =
                MemoryFleet.withModel("", new FakeRules(new Throughput(4, 1, 4, 0), List.of("a", "b", "c")));
        zoned.run("'op':'add-units','application':'web','count':4");
        zoned.run("'op':'remove-units','units':['web/1']");
        zoned.run("'op':'add-units','application':'web'");

        assertThat(zoned.feed.machines()).extracting(MachineView::zone).containsExactly("a", "c", "a", "b");
    }

    @Test
    void spareMachinesOfManyShapesAreTakenZoneByZoneAndOldestFirst() {
        MemoryFleet zoned = MemoryFleet.withModel("", new FakeRules(new Throughput(4, 1, 4, 0), List.of("a", "b")));
        zoned.addMachines(
                "{'placement':'zone=a','constraints':'mem=1G'},{'placement':'zone=b','constraints':'mem=1G','count':2},"
                        + "{'placement':'zone=a','constraints':'mem=2G','count':3}");

        assertThat(zoned.run("'op':'add-units','application':'web','count':7").units())
                .containsExactly("web/0@0", "web/1@1", "web/2@2", "web/3@3", "web/4@4", "web/5@5", "web/6@6");
    }

    @Test
    void removingAUnitRemovesOnlyWhatWasMadeForItAndIsLeftEmpty() {
        fleet.addMachines("{}");
        addUnits("'count':3,'constraints':'container=lxd','to':['0','']");
        fleet.run("'op':'add-units','application':'db','to':['1']");
        fleet.run("'op':'remove-application','application':'web'");

        assertThat(fleet.cloud.machines()).containsExactlyInAnyOrder("0", "1");
        assertThat(fleet.feed.application("web")).isNull();
        assertThat(addUnits("'count':1").units()).containsExactly("web/3@3");
    }

    @Test
    void aHostMadeForAUnitGoesWithTheLastOfItsContainers() {
        addUnits("'count':3,'to':['lxd','lxd:0','0']");
        fleet.run("'op':'remove-units','units':['web/0','web/1','web/2']");

        assertThat(fleet.cloud.machines()).isEmpty();
    }

    @Test
    void scalingInTakesFailedUnitsFirstAndThenTheNewest() {
        fleet.cloud.beforeCreate =
                order -> order.target().machine().number() == 1 ? FakeCloud.failure(PROVIDER_REFUSED, "no") : null;
        Feed.Report added = addUnits("'count':4");

        assertThat(added.faults())
                .extracting(Fault::message)
                .containsExactly("cannot create the machine for unit web/1: no");
        assertThat(scale("'units':2").units()).containsExactly("web/1@1", "web/3@3");
        assertThat(fleet.feed.states()).containsExactly("0 running", "2 running");
    }

    @Test
    void boundsCountPendingUnitsAndACooldownAbsorbsRepeats() {
        addUnits("'count':1");
        String step = "'op':'scale','application':'web','delta':2,'max':4,'cooldown':'1m'";
        fleet.send(step);
        Feed.Report repeat = fleet.send(step);
        fleet.passUnserved(Duration.ofSeconds(60));

        assertThat(repeat.status.message())
                .isEqualTo("nothing to do: web is in its cooldown until 2027-01-02T10:01:00Z");
        assertThat(fleet.run(step).units()).containsExactly("web/3@3");
        assertThat(scale("'delta':1,'max':2").status.message())
                .isEqualTo("nothing to do: web has 4 units, and the maximum is 2");
        assertThat(scale("'delta':-9,'min':1").units()).hasSize(3);
    }

    @Test
    void aLeaseRemovesWhatItsRequestMadeAfterARestartUnlessItIsRenewed() {
        fleet.addMachines("{}");
        fleet.run("'id':'job','op':'add-machines','ttl':'10m','machines':[{'count':200}]");
        addUnits("'count':2,'ttl':'10m'");
        fleet.pass(Duration.ofMinutes(9));
        fleet.run("'op':'renew','request':'job','ttl':'10m'");
        fleet.restart(fleet.settings());
        fleet.pass(Duration.ofMinutes(9));

        assertThat(fleet.feed.units()).isEmpty();
        assertThat(fleet.feed.machine("200").expiresAt()).isEqualTo("2027-01-02T10:19:00Z");
        assertThat(fleet.cloud.machines()).hasSize(201);
        fleet.pass(Duration.ofMinutes(1));
        assertThat(fleet.cloud.machines()).containsExactly("0");
        assertThat(fleet.feed.reportsOf("expire"))
                .extracting(report -> report.status.total())
                .containsExactly(2, 200);
        assertThat(fleet.run("'op':'renew','request':'job','ttl':'10m'").state())
                .isEqualTo(REJECTED);
    }

    @Test
    void aProtectedUnitKeepsNoOtherMachineOfItsLease() {
        addUnits("'count':2,'ttl':'10m'");
        fleet.addMachines("{'placement':'lxd:1'}");
        fleet.run("'op':'remove-units','units':['web/1']");
        new Bundles(fleet, "site", "deploy").apply("applications: {web: {protect: true}}");
        assertThat(fleet.feed.machines()).hasSize(3);

        fleet.pass(Duration.ofMinutes(11));

        assertThat(fleet.feed.machines())
                .extracting(machine -> machine.id().text())
                .containsExactly("0");
        assertThat(fleet.cloud.machines()).containsExactly("0");
    }

    @Test
    void aBlockOnlyDelaysTheEndOfALease() {
        fleet.run("'op':'add-machines','ttl':'1m','machines':[{}]");
        fleet.run("'op':'block','level':'remove-object'");
        fleet.pass(Duration.ofMinutes(5));
        assertThat(fleet.cloud.machines()).containsExactly("0");

        fleet.run("'op':'unblock','level':'remove-object'");
        fleet.pass(Duration.ofSeconds(10));
        assertThat(fleet.cloud.machines()).isEmpty();
    }
}
