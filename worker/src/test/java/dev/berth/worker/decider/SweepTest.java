package dev.berth.worker.decider;

import static dev.berth.schemas.error.ErrorCode.PROVIDER_REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.summary.Item;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.execute.Job;
import dev.berth.worker.provider.Throughput;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Creates that land when nobody wants them any more. */
class SweepTest {
    private static final Answer REFUSED = FakeCloud.failure(PROVIDER_REFUSED, "refused");

    private final MemoryFleet fleet = MemoryFleet.withModel("");

    @Test
    void aTokenIsStillLookedForAfterBerthHasBeenStoppedForMonths() {
        List<Job> paused = timeOut();
        fleet.callAt(paused, MemoryFleet.START);

        fleet.now += Duration.ofDays(90).toMillis();
        fleet.pass(Duration.ofMinutes(1));

        assertThat(fleet.cloud.machines()).isEmpty();
    }

    @Test
    void aTokenIsGivenUpAfterAMonthOfUnansweredLooks() {
        timeOut();

        fleet.passUnserved(Duration.ofDays(29));
        assertThat(fleet.take()).isNotEmpty();
        fleet.passUnserved(Duration.ofDays(2));
        fleet.take();
        fleet.passUnserved(Duration.ofDays(1));

        assertThat(fleet.jobs).isEmpty();
    }

    @Test
    void aContainersTokenIsSweptIfTheRemovalOfItsHostIsCalledOff() {
        fleet.addMachines("{}");
        fleet.send("'op':'add-machines','machines':[{'placement':'lxd:0'}]");
        List<Job> paused = fleet.take();
        fleet.cloud.beforeDelete = target -> target.machine().isContainer() ? null : REFUSED;
        fleet.run("'op':'remove-machines','machines':['0'],'force':true");

        fleet.callAt(paused, MemoryFleet.START);
        fleet.pass(Duration.ofMinutes(8));

        assertThat(fleet.cloud.machines()).containsExactly("0");
    }

    @Test
    void aHostThatHasBeenDeletedIsNotAskedAboutItsContainersButOneThatWasKeptIs() {
        fleet.addMachines("{'placement':'lxd','count':2}");
        fleet.run("'op':'remove-machines','machines':['0','0/lxd/0','1/lxd/0']");
        fleet.run("'op':'remove-machines','machines':['1'],'keepInstance':true");

        fleet.passUnserved(Duration.ofMinutes(8));

        assertThat(fleet.jobs)
                .flatExtracting(job -> ((Call.Sweep) job.task().call()).targets())
                .extracting(target -> target.machine().text())
                .containsExactlyInAnyOrder("0", "1/lxd/0");
    }

    @Test
    void keepingAMachinesInstanceDoesNotKeepWhatAnEarlierTryLeftAndTheSweepDoesNotNameTheKeptOne() {
        List<Job> paused = timeOut();
        fleet.run("'op':'retry','request':'late'");
        fleet.pass(Duration.ofHours(1));
        fleet.deliver(fleet.callAt(paused, MemoryFleet.START));
        fleet.pass(Duration.ofHours(1));
        fleet.run("'op':'remove-machines','machines':['0'],'keepInstance':true");

        fleet.deliver(fleet.callAt(paused, MemoryFleet.START));
        fleet.pass(Duration.ZERO);

        assertThat(fleet.cloud.servers.values())
                .singleElement()
                .matches(server -> server.target.name().endsWith("-r1"));
        assertThat(fleet.feed.reportsOf("sweep"))
                .hasSize(2)
                .flatExtracting(report -> report.items.values())
                .extracting(Item::instanceId)
                .containsOnlyNulls();
    }

    @Test
    void aKeptInstanceSurvivesAnOutcomeThatComesAfterBerthHasBeenStoppedForMonths() {
        fleet.send("'op':'add-machines','machines':[{}]");
        List<Input.Answered> late = fleet.call(fleet.take());
        fleet.run("'op':'remove-machines','machines':['0'],'keepInstance':true");

        fleet.now += Duration.ofDays(90).toMillis();
        fleet.pass(Duration.ofMinutes(1));
        fleet.deliver(late);
        fleet.pass(Duration.ofHours(1));

        assertThat(fleet.cloud.machines()).containsExactly("0");
    }

    @Test
    void aLateCreateThatStartsAWholeLaunchLeavesOnlyTheMemberThatWasKept() {
        MemoryFleet wide = MemoryFleet.withModel("", new FakeRules(new Throughput(1, 4, 1, 0), List.of()));
        Feed.Report adding = wide.send("'timeout':'10s','op':'add-machines','machines':[{'count':4}]");
        List<Job> paused = wide.take();
        wide.run("'op':'remove-machines','machines':['1']");
        wide.run("'op':'remove-machines','machines':['2'],'keepInstance':true");
        wide.finish(adding);
        wide.pass(Duration.ofHours(1));

        // Every member is made, and only the one that the call was for is reported.
        wide.callAt(paused, MemoryFleet.START);
        wide.deliver(wide.callAt(paused.subList(0, 1), MemoryFleet.START));
        wide.pass(Duration.ZERO);

        assertThat(wide.cloud.machines()).containsExactly("2");
        wide.run("'op':'destroy-model'");
        wide.pass(Duration.ofDays(31));
        assertThat(wide.stored).containsOnlyKeys("partition");
    }

    /** Returns the calls of a request that has timed out before they were made. */
    private List<Job> timeOut() {
        Feed.Report report = fleet.send("'id':'late','timeout':'10s','op':'add-machines','machines':[{}]");
        List<Job> paused = fleet.take();
        fleet.finish(report);
        return paused;
    }
}
