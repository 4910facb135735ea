package dev.berth.worker.decider;

import static dev.berth.schemas.error.ErrorCode.MACHINE_IN_USE;
import static dev.berth.schemas.error.ErrorCode.MACHINE_PROTECTED;
import static dev.berth.schemas.error.ErrorCode.MACHINE_UNAVAILABLE;
import static dev.berth.schemas.error.ErrorCode.MODEL_REMOVING;
import static dev.berth.schemas.error.ErrorCode.OPERATION_BLOCKED;
import static dev.berth.schemas.error.ErrorCode.PROVIDER_REFUSED;
import static dev.berth.schemas.error.ErrorCode.UNIT_NOT_FOUND;
import static dev.berth.schemas.summary.RequestState.FAILED;
import static dev.berth.schemas.summary.RequestState.PARTIAL;
import static dev.berth.schemas.summary.RequestState.REJECTED;
import static dev.berth.schemas.summary.RequestState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.summary.RequestState;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RemovalTest {
    private final MemoryFleet fleet = MemoryFleet.withModel("");

    @Test
    void aMachineInUseNeedsForceWhichRemovesItsTenantsFirst() {
        fleet.addMachines("{},{'placement':'lxd:0'},{'placement':'lxd:0/lxd/0'}");
        fleet.run("'op':'add-units','application':'web','to':['0/lxd/0']");
        fleet.cloud.calls.clear();

        assertThat(fleet.run("'op':'remove-machines','machines':['0']").codes()).containsExactly(MACHINE_IN_USE);
        assertThat(fleet.run("'op':'remove-machines','machines':['0'],'force':true")
                        .machines())
                .containsExactly("0");
        assertThat(fleet.cloud.calls).containsExactly("delete 0/lxd/0/lxd/0", "delete 0/lxd/0", "delete 0");
        assertThat(fleet.feed.machines()).isEmpty();
        assertThat(fleet.run("'op':'remove-units','units':['web/0']").codes()).containsExactly(UNIT_NOT_FOUND);
        assertThat(fleet.addMachines("{}").machines()).containsExactly("1");
    }

    @Test
    void aProtectedMachineStopsForceAndDestroyModelUntilItIsUnprotected() {
        fleet.addMachines("{},{'placement':'lxd:0'},{'placement':'lxd:0','protect':true}");

        assertThat(fleet.run("'op':'remove-machines','machines':['0'],'force':true")
                        .codes())
                .containsExactly(MACHINE_PROTECTED);
        assertThat(fleet.run("'op':'destroy-model'").state()).isEqualTo(REJECTED);
        assertThat(fleet.feed.states()).containsExactly("0 running", "0/lxd/0 running", "0/lxd/1 running");
        fleet.run("'op':'unprotect','machines':['0/lxd/1']");
        assertThat(fleet.run("'op':'destroy-model'").state()).isEqualTo(SUCCEEDED);
    }

    @Test
    void aSelectorMatchesEveryPartAndMayMatchNothing() {
        fleet.run(
                "'id':'a','op':'add-machines','machines':[{'placement':'lxd','labels':{'job':'1','tier':'x'}},{'labels':{'job':'1'}}]");
        fleet.run("'id':'b','op':'add-machines','machines':[{'labels':{'job':'1','tier':'x'}}]");

        assertThat(fleet.run("'op':'remove-machines','labels':{'job':'1','tier':'x'},'request':'a'")
                        .machines())
                .containsExactly("0/lxd/0", "0");
        assertThat(fleet.run("'op':'remove-machines','labels':{'job':'2'}").state())
                .isEqualTo(SUCCEEDED);
        assertThat(fleet.run("'op':'remove-machines','request':'b'").machines()).containsExactly("2");
        assertThat(fleet.cloud.machines()).containsExactly("1");
    }

    @Test
    void aKeptInstanceSurvivesALateOutcomeAndTheSweep() {
        Feed.Report adding = fleet.send("'op':'add-machines','machines':[{}]");
        List<Input.Answered> created = fleet.call(fleet.take());
        fleet.deliver(created);
        fleet.finish(adding);
        fleet.run("'op':'remove-machines','machines':['0'],'keepInstance':true");
        fleet.deliver(created);
        fleet.pass(Duration.ofDays(40));

        assertThat(fleet.cloud.machines()).containsExactly("0");
        assertThat(fleet.feed.machines()).isEmpty();
    }

    @Test
    void removingAPendingMachineFailsItsCreateAndLeavesNothing() {
        Feed.Report adding = fleet.send("'op':'add-machines','machines':[{'count':20}]");
        Feed.Report removing = fleet.run("'op':'remove-machines','machines':['0','19']");

        assertThat(removing.state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.finish(adding).codes()).containsExactly(ErrorCode.CANCELLED, ErrorCode.CANCELLED);
        assertThat(fleet.cloud.machines()).hasSize(18).doesNotContain("0", "19");
    }

    @Test
    void nothingIsPlacedOnAMachineThatIsOnItsWayOutAndTwoRemovalsBothSucceed() {
        fleet.addMachines("{}");
        Feed.Report first = fleet.send("'op':'remove-machines','machines':['0']");
        Feed.Report second = fleet.send("'op':'remove-machines','machines':['0']");

        assertThat(fleet.send("'op':'add-machines','machines':[{'placement':'lxd:0'}]")
                        .codes())
                .containsExactly(MACHINE_UNAVAILABLE);
        assertThat(Stream.of(first, second).map(fleet::finish).map(Feed.Report::state))
                .containsOnly(SUCCEEDED);
        assertThat(fleet.cloud.calls).containsExactly("create 0", "delete 0");
    }

    @Test
    void cancellingARemovalKeepsWhatWasNotYetAskedFor() {
        fleet.addMachines("{'count':20}");
        Feed.Report removing = fleet.send("'id':'x','op':'remove-machines','request':'r2'");
        fleet.run("'op':'cancel','request':'x'");

        assertThat(removing.state()).isEqualTo(RequestState.CANCELLED);
        assertThat(removing.machines()).hasSize(8);
        assertThat(fleet.feed.machines()).hasSize(12).allMatch(machine -> machine.state() == MachineState.RUNNING);
        assertThat(fleet.cloud.machines()).hasSize(12);
    }

    @Test
    void anUnreachableContainerGoesWithAHostThatIsBeingDestroyedButNotOtherwise() {
        fleet.addMachines("{'placement':'lxd'}");
        fleet.cloud.beforeDelete =
                target -> target.hosts().isEmpty() ? null : FakeCloud.failure(PROVIDER_REFUSED, "host is stopped");

        assertThat(fleet.run("'op':'remove-machines','machines':['0/lxd/0']").state())
                .isEqualTo(FAILED);
        assertThat(fleet.feed.states()).containsExactly("0 running", "0/lxd/0 removing");
        assertThat(fleet.run("'op':'remove-machines','machines':['0'],'force':true")
                        .state())
                .isEqualTo(SUCCEEDED);
        assertThat(fleet.cloud.machines()).isEmpty();
    }

    @Test
    void aModelWhoseMachineCannotBeDeletedIsKeptAndARetryFinishesTheJob() {
        fleet.addMachines("{'count':2}");
        fleet.cloud.beforeDelete =
                target -> target.machine().number() == 0 ? FakeCloud.failure(PROVIDER_REFUSED, "locked") : null;
        Feed.Report destroying = fleet.send("'id':'x','op':'destroy-model'");

        assertThat(fleet.addMachines("{}").codes()).containsExactly(MODEL_REMOVING);
        assertThat(fleet.finish(destroying).state()).isEqualTo(PARTIAL);
        fleet.cloud.beforeDelete = target -> null;
        assertThat(fleet.run("'op':'retry','request':'x'").state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.feed.latest).doesNotContainKey("model/m/");
    }

    @Test
    void blocksNestAndNameTheCommandThatLiftsThem() {
        fleet.addMachines("{}");
        fleet.run("'op':'block','level':'remove-object','message':'audit'");

        assertThat(fleet.addMachines("{}").state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.run("'op':'destroy-model'").codes()).containsExactly(OPERATION_BLOCKED);
        assertThat(fleet.run("'op':'remove-machines','machines':['0']").faults())
                .extracting(Fault::message, Fault::hint)
                .containsExactly(tuple(
                        "the model has a block of level remove-object: audit",
                        "lift it with: berth unblock remove-object -m m"));
        assertThat(fleet.run("'op':'remove-machines','machines':['0'],'dryRun':true")
                        .state())
                .isEqualTo(SUCCEEDED);
        fleet.run("'op':'block','level':'all'");
        assertThat(fleet.addMachines("{}").state()).isEqualTo(REJECTED);
        fleet.run("'op':'unblock'");
        assertThat(fleet.run("'op':'destroy-model'").state()).isEqualTo(SUCCEEDED);
    }

    @Test
    void aMonthAfterAModelIsDestroyedNothingOfItIsStoredOrPublished() {
        fleet.run(
                "'op':'add-machines','ttl':'1h','machines':[{'count':300,'labels':{'a':'b'}},{'placement':'lxd:0'},{'parent':'x'}]");
        fleet.addMachines("{'count':200},{'instanceId':'i-1','nonce':'n'}");
        fleet.run("'op':'add-units','application':'web','count':250,'ttl':'2h'");
        fleet.run("'op':'remove-machines','machines':['5'],'keepInstance':true");
        fleet.run("'op':'destroy-model'");
        fleet.pass(Duration.ofDays(31));

        assertThat(fleet.stored).containsOnlyKeys("partition");
        assertThat(fleet.feed.latest).isEmpty();
        assertThat(fleet.cloud.machines()).containsExactly("5");
    }

    @Test
    void keepingAnInstanceFailsIfAnotherRemovalDeletesItFirst() {
        fleet.addMachines("{}");
        fleet.send("'op':'remove-machines','machines':['0']");

        assertThat(fleet.run("'op':'remove-machines','machines':['0'],'keepInstance':true")
                        .faults())
                .extracting(Fault::message)
                .containsExactly("machine 0 was removed by another request before its instance could be kept");
    }

    @Test
    void keepingAnInstanceWarnsOfADeleteThatMayStillLand() {
        fleet.addMachines("{'count':2}");
        fleet.send("'op':'remove-machines','machines':['0'],'timeout':'1s'");
        fleet.passUnserved(Duration.ofSeconds(20));

        Feed.Report keeping = fleet.send("'op':'remove-machines','machines':['0','1'],'keepInstance':true");

        assertThat(keeping.machines()).containsExactly("0", "1");
        assertThat(keeping.status.notices())
                .singleElement()
                .asString()
                .startsWith("an earlier removal asked the provider to delete machine 0,");
    }

    @Test
    void aBlockTakesTheLongestMessageThatARequestMayCarry() {
        assertThat(fleet.run("'op':'block','level':'all','message':'" + "x".repeat(Limits.BLOCK_MESSAGE_CHARACTERS)
                                + "'")
                        .state())
                .isEqualTo(SUCCEEDED);
    }
}
