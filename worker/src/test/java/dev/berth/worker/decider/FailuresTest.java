package dev.berth.worker.decider;

import static dev.berth.schemas.error.ErrorCode.ABORTED;
import static dev.berth.schemas.error.ErrorCode.INTERNAL;
import static dev.berth.schemas.error.ErrorCode.OUT_OF_CAPACITY;
import static dev.berth.schemas.error.ErrorCode.PROVIDER_REFUSED;
import static dev.berth.schemas.error.ErrorCode.PROVIDER_UNAVAILABLE;
import static dev.berth.schemas.error.ErrorCode.TIMEOUT;
import static dev.berth.schemas.summary.RequestState.FAILED;
import static dev.berth.schemas.summary.RequestState.PARTIAL;
import static dev.berth.schemas.summary.RequestState.RUNNING;
import static dev.berth.schemas.summary.RequestState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Target;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.policy.PolicySettings;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.execute.Job;
import dev.berth.worker.provider.Throughput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Failures that users of other provisioners report. */
class FailuresTest {
    private static final Answer LOST = FakeCloud.failure(PROVIDER_UNAVAILABLE, "connection reset");
    private static final Answer BOOTING = new Answer.InProgress(Duration.ofSeconds(1), "an address");
    private static final String ONE = "'op':'add-machines','machines':[{}]";

    private final MemoryFleet fleet = MemoryFleet.withModel("");

    @Test
    void aWorkerThatDiesTwentyTimesBetweenSuccessAndRecordingItLeavesOneInstanceAndOneResult() {
        Feed.Report report = fleet.send(ONE);
        for (int death = 0; death < 20; death++) {
            fleet.call(List.copyOf(fleet.jobs));
            fleet.restart(fleet.settings());
            fleet.passUnserved(Duration.ofSeconds(10));
        }

        assertThat(fleet.finish(report).machines()).containsExactly("0");
        assertThat(fleet.cloud.machines()).containsExactly("0");
    }

    @Test
    void aLostReplyIsRetriedWithTheSameTokenAndStatusShowsTheAttemptAndTheCause() {
        fleet.cloud.afterCreate = order -> fleet.cloud.calls.size() <= 2 ? LOST : null;
        Feed.Report report = fleet.send(ONE);
        fleet.pass(Duration.ofMillis(250));

        MachineView machine = fleet.feed.machine("0");
        assertThat(machine.attempt()).isEqualTo(2);
        assertThat(machine.nextTryAt()).isEqualTo("2027-01-02T10:00:00.750Z");
        assertThat(machine.error().message()).isEqualTo("connection reset");
        assertThat(fleet.finish(report).state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.cloud.machines()).containsExactly("0");
        assertThat(fleet.feed.machine("0").error()).isNull();
    }

    @Test
    void aLateOutcomeOfAnEarlierAttemptLeavesTheCurrentOneAlone() {
        Feed.Report report = fleet.send(ONE);
        fleet.cloud.beforeCreate = order -> FakeCloud.failure(PROVIDER_REFUSED, "stale news");
        List<Input.Answered> late = fleet.call(fleet.take());
        fleet.cloud.beforeCreate = order -> null;
        fleet.passUnserved(Duration.ofSeconds(91));
        fleet.deliver(late);

        assertThat(fleet.feed.states()).containsExactly("0 pending");
        assertThat(fleet.finish(report).state()).isEqualTo(SUCCEEDED);
    }

    @Test
    void aPausedWorkersCreateThatLandsLongAfterTheRemovalIsRemovedAndReported() {
        fleet.send(ONE);
        List<Job> paused = fleet.take();
        fleet.run("'op':'remove-machines','machines':['0']");
        fleet.run("'op':'destroy-model'");
        fleet.pass(Duration.ofHours(1));
        fleet.deliver(fleet.callAt(paused, MemoryFleet.START));
        assertThat(fleet.cloud.machines()).containsExactly("0");

        fleet.pass(Duration.ZERO);
        assertThat(fleet.cloud.machines()).isEmpty();
        assertThat(fleet.feed.reportsOf("sweep"))
                .flatExtracting(Feed.Report::machines)
                .containsExactly("0");
    }

    @Test
    void aCreateThatLandsAfterItsDeadlineAndIsNeverReportedIsFoundByTheSweep() {
        Feed.Report report = fleet.send("'timeout':'10s'," + ONE);
        List<Job> paused = fleet.take();
        fleet.finish(report);
        fleet.callAt(paused, MemoryFleet.START);
        fleet.pass(Duration.ofMinutes(8));

        assertThat(report.faults())
                .extracting(Fault::message)
                .containsExactly("timed out after 10s, waiting for the provider to answer");
        assertThat(fleet.cloud.machines()).isEmpty();
        assertThat(fleet.feed.reportsOf("sweep")).extracting(Feed.Report::state).containsExactly(SUCCEEDED);
    }

    @Test
    void scalingToAThousandAndBackUnderFaultsLeavesTheProviderEmpty() {
        MemoryFleet wide = MemoryFleet.withModel("", new FakeRules(new Throughput(4, 16, 4, 0), List.of()));
        Random random = new Random(6);
        wide.cloud.afterCreate = order -> random.nextInt(4) == 0
                ? LOST
                : random.nextInt(20) == 0 ? FakeCloud.failure(PROVIDER_REFUSED, "did not start") : null;
        wide.cloud.beforeDelete = target -> random.nextInt(4) == 0 ? LOST : null;
        wide.run("'op':'add-units','application':'web'");

        assertThat(wide.run("'op':'scale','application':'web','units':1000").state())
                .isEqualTo(PARTIAL);
        assertThat(wide.run("'op':'scale','application':'web','units':0").units())
                .hasSize(1000);
        wide.pass(Duration.ofHours(1));
        assertThat(wide.cloud.machines()).isEmpty();
    }

    @Test
    void whenFourOfTenFitThatIsReportedAtOnce() {
        fleet.cloud.capacity = 4;
        Feed.Report report = fleet.addMachines("{'count':10}");

        assertThat(report.machines()).hasSize(4);
        assertThat(report.codes()).hasSize(6).containsOnly(OUT_OF_CAPACITY);
        assertThat(fleet.now).isEqualTo(MemoryFleet.START);
    }

    @Test
    void anAtomicRequestThatDoesNotFitLeavesNoneAndCanBeRetriedWhole() {
        fleet.cloud.capacity = 4;
        Feed.Report report = fleet.run(
                "'id':'x','op':'add-machines','atomic':true,'machines':[{'count':9,'protect':true},{'placement':'lxd:0'}]");

        assertThat(report.state()).isEqualTo(FAILED);
        assertThat(report.codes()).hasSize(10).containsOnly(OUT_OF_CAPACITY, ABORTED);
        assertThat(fleet.cloud.machines()).isEmpty();
        assertThat(fleet.feed.machines()).isEmpty();
        fleet.run("'id':'y','op':'add-machines','atomic':true,'machines':[{'count':5}]");
        fleet.cloud.capacity = 5;
        assertThat(fleet.run("'op':'retry','request':'y'").machines()).hasSize(5);
    }

    @Test
    void anInstanceThatNeverBecomesReadyStaysListedIsNotReplacedAndCanBeRemoved() {
        fleet.cloud.afterCreate = order -> BOOTING;
        Feed.Report report = fleet.run("'op':'add-units','application':'web','timeout':'1m'");

        assertThat(report.faults())
                .extracting(Fault::message)
                .containsExactly(
                        "cannot create the machine for unit web/0: timed out after 1m, waiting for an address");
        assertThat(fleet.run("'op':'scale','application':'web','units':1")
                        .status
                        .total())
                .isZero();
        assertThat(fleet.feed.states()).containsExactly("0 failed");
        assertThat(fleet.run("'op':'remove-units','units':['web/0']").state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.feed.machines()).isEmpty();
        assertThat(fleet.cloud.machines()).isEmpty();
    }

    @Test
    void containersOnAHostThatHasDiedFailByTheirDeadlineNamingIt() {
        fleet.addMachines("{}");
        fleet.cloud.beforeCreate = order -> LOST;
        fleet.cloud.beforeDelete = target -> LOST;
        Feed.Report report =
                fleet.run("'timeout':'1m','op':'add-machines','machines':[{'placement':'lxd:0','count':20}]");

        assertThat(report.faults())
                .hasSize(20)
                .allMatch(fault -> fault.code() == TIMEOUT && fault.message().endsWith("(its host is machine 0)"));
        assertThat(report.faults().get(0).message()).contains("connection reset");
        assertThat(report.status.endedAt()).isEqualTo("2027-01-02T10:01:01.750Z");
    }

    @Test
    void aRetryTouchesOnlyTheFailedItemsAndASecondOneDoublesNothing() {
        fleet.cloud.beforeCreate = order ->
                Set.of("1", "0/lxd/1").contains(order.target().machine().text())
                        ? FakeCloud.failure(OUT_OF_CAPACITY, "full")
                        : null;
        fleet.run(
                "'id':'x','op':'add-machines','machines':[{},{'placement':'lxd'},{'placement':'lxd:0','count':2},{'placement':'lxd:2'}]");
        fleet.cloud.beforeCreate = order -> null;
        fleet.addMachines("{}");
        fleet.cloud.calls.clear();

        assertThat(fleet.run("'op':'retry','request':'x'").machines()).containsExactly("1/lxd/0", "0/lxd/1", "2/lxd/0");
        assertThat(fleet.run("'op':'retry','request':'x'").status.total()).isZero();
        assertThat(fleet.cloud.calls)
                .containsExactlyInAnyOrder("create 1", "create 1/lxd/0", "create 0/lxd/1", "create 2/lxd/0");
    }

    @Test
    void oneMachinePassesABatchWhoseCreatesTakeTenMinutes() {
        fleet.cloud.afterCreate = order -> order.spec().labels().isEmpty() ? BOOTING : null;
        Feed.Report batch = fleet.send("'op':'add-machines','machines':[{'count':10000}]");
        fleet.pass(Duration.ofSeconds(1));
        long asked = fleet.now;

        assertThat(fleet.addMachines("{'labels':{'urgent':'yes'}}").machines()).containsExactly("10000");
        assertThat(fleet.now).isEqualTo(asked);
        assertThat(batch.state()).isEqualTo(RUNNING);
        assertThat(fleet.cloud.machines()).hasSize(9);
    }

    @Test
    void requestsShareTheWindowInTurn() {
        Feed.Report first = fleet.send("'op':'add-machines','machines':[{'count':100}]");
        Feed.Report second = fleet.addMachines("{'count':20}");

        assertThat(second.state()).isEqualTo(SUCCEEDED);
        assertThat(first.items.size()).isBetween(20, 36);
    }

    @Test
    void aCancelKeepsFinishedMachinesAndStopsWhatHasNotStarted() {
        Feed.Report batch = fleet.send("'id':'x','op':'add-machines','machines':[{'count':10000}]");
        fleet.execute();
        Feed.Report cancel = fleet.run("'op':'cancel','request':'x'");

        assertThat(cancel.state()).isEqualTo(SUCCEEDED);
        assertThat(batch.state()).isEqualTo(RequestState.CANCELLED);
        assertThat(batch.codes()).hasSize(9992).containsOnly(ErrorCode.CANCELLED);
        assertThat(fleet.cloud.machines()).isEqualTo(batch.machines());
    }

    @Test
    void aRequestEndsEvenIfNoExecutorEverAnswers() {
        Feed.Report report = fleet.send("'op':'add-machines','atomic':true,'machines':[{'count':20}]");
        fleet.passUnserved(Duration.ofMinutes(31));

        assertThat(report.state()).isEqualTo(FAILED);
        assertThat(report.faults().get(0).message())
                .isEqualTo("timed out after 30m; the last attempt failed: no executor answered");
        assertThat(fleet.feed.machines()).isEmpty();
    }

    @Test
    void aBugWhileCheckingKeepsNoneOfThatDecision() {
        fleet.bugsExpected = true;
        Feed.Report report = fleet.addMachines("{},{'image':'bug'}");

        assertThat(report.state()).isEqualTo(FAILED);
        assertThat(report.codes()).containsExactly(INTERNAL);
        assertThat(fleet.addMachines("{}").machines()).containsExactly("0");
    }

    @Test
    void aBugWhileRunningFailsThatRequestsUnfinishedItemsAndNoOthers() {
        fleet.bugsExpected = true;
        Feed.Report other = fleet.send(ONE);
        Feed.Report report = fleet.send("'op':'add-machines','machines':[{'count':3}]");
        List<Outcome> outcomes = new ArrayList<>(fleet.call(fleet.take()).get(0).outcomes());
        // A ready answer with no instance stands in for any bug.
        outcomes.set(
                2, new Outcome(outcomes.get(2).ticket(), new Answer.Ready(new Instance("i", null, null, null)), null));
        fleet.sabotage = decision -> decision.results().forEach(publication -> {
            if (publication.result() instanceof Result.MachineChanged changed
                    && changed.machine().addresses() == null) {
                throw new IllegalStateException("cannot be written");
            }
        });
        fleet.decide(new Input.Answered(fleet.model(), outcomes));

        assertThat(fleet.finish(report).codes()).containsExactly(INTERNAL, INTERNAL, INTERNAL);
        assertThat(fleet.finish(other).state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.cloud.machines()).containsExactly("0");
        assertThat(fleet.bugs).hasSize(1);
    }

    @Test
    void oldActionsDeliveredAgainDoNotBringARemovedMachineBack() {
        Feed.Report report = fleet.send(ONE);
        List<Job> old = List.copyOf(fleet.jobs);
        fleet.finish(report);
        fleet.run("'op':'remove-machines','machines':['0']");
        fleet.pass(Duration.ofSeconds(61));
        fleet.deliver(fleet.call(old));

        assertThat(fleet.cloud.calls).containsExactly("create 0", "delete 0");
        assertThat(fleet.feed.machines()).isEmpty();
    }

    @Test
    void throttlingDelaysItemsAndFailsNone() {
        fleet.cloud.beforeCreate = order ->
                fleet.now < MemoryFleet.START + 600_000 ? FakeCloud.failure(PROVIDER_UNAVAILABLE, "slow down") : null;

        Feed.Report report = fleet.addMachines("{'count':20}");

        assertThat(report.machines()).hasSize(20);
        // Only the window's 8 are tried meanwhile, ever less often.
        assertThat(fleet.cloud.calls).hasSize(8 * 43 + 20);
    }

    @Test
    void aModelIsNotLeftClosedByADestroyThatABugBrokeOff() {
        fleet.addMachines("{}");
        Feed.Report destroy = fleet.send("'op':'destroy-model'");
        fleet.bugsExpected = true;
        fleet.sabotage = decision -> {
            if (fleet.bugs.size() < 2) {
                throw new IllegalStateException("a bug, and another in stopping for it");
            }
        };
        assertThat(fleet.finish(destroy).codes()).containsExactly(INTERNAL);

        assertThat(fleet.run("'op':'destroy-model'").status.message()).isEqualTo("destroyed model m");
    }

    @Test
    void anUndoWaitsForTerminationsThatTakeAMinuteEach() {
        fleet.cloud.capacity = 20;
        terminateIn(Duration.ofMinutes(1));

        assertThat(fleet.run("'op':'add-machines','atomic':true,'machines':[{'count':21}]")
                        .state())
                .isEqualTo(FAILED);
        assertThat(fleet.cloud.machines()).isEmpty();
    }

    @Test
    void aCancelWaitsForTerminationsButNotForEver() {
        fleet.cloud.afterCreate = order -> BOOTING;
        terminateIn(Duration.ofMinutes(2));
        fleet.send("'id':'x'," + ONE);
        fleet.run("'op':'cancel','request':'x'");
        assertThat(fleet.cloud.machines()).isEmpty();

        terminateIn(Duration.ofHours(1));
        fleet.send("'id':'y'," + ONE);
        long cancelledAt = fleet.now;
        fleet.run("'op':'cancel','request':'y'");
        assertThat(Duration.ofMillis(fleet.now - cancelledAt).toMinutes()).isEqualTo(5);
    }

    @Test
    void aThrottledCleanUpIsNotLeftToTheSweep() {
        fleet.cloud.afterCreate = order -> FakeCloud.failure(PROVIDER_REFUSED, "did not start");
        fleet.cloud.beforeDelete = target -> fleet.cloud.calls.size() <= 4 ? LOST : null;

        assertThat(fleet.run(ONE).codes()).containsExactly(PROVIDER_REFUSED);
        assertThat(fleet.cloud.machines()).isEmpty();
    }

    private void terminateIn(Duration time) {
        Map<Target, Long> askedAt = new HashMap<>();
        fleet.cloud.beforeDelete = target ->
                fleet.now < askedAt.computeIfAbsent(target, absent -> fleet.now) + time.toMillis()
                        ? new Answer.InProgress(Duration.ofSeconds(2), "the instance to terminate")
                        : null;
    }

    @Test
    void aRetryIsHeldToThePoliciesAsItsOwnManager() {
        fleet.restart(new DeciderSettings(
                fleet.settings().providers(),
                Policies.compile(List.of(new PolicySettings(
                        "owner", "manager == 'ops' && application == 'web'", "only ops, for web")))));
        fleet.cloud.capacity = 0;
        fleet.run("'id':'x','manager':'ops','op':'add-units','application':'web','to':['lxd']");
        fleet.cloud.capacity = 2;

        assertThat(fleet.run("'manager':'intern','op':'retry','request':'x'").codes())
                .containsExactly(ErrorCode.POLICY_VIOLATION);
        assertThat(fleet.run("'manager':'ops','op':'retry','request':'x'").units())
                .containsExactly("web/0@0/lxd/0");
    }
}
