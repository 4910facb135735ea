package dev.berth.worker.decider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.summary.RequestState;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ExpiryTest {
    private final MemoryFleet fleet = MemoryFleet.withModel("");

    @Test
    void aSurveyGoesWithTheRequestThatWaitedForIt() {
        fleet.addMachines("{'disks':['real-fast,1G']}");
        fleet.run("'op':'destroy-model'");
        assertThat(fleet.stored).containsKey("survey/cloud");

        fleet.pass(Duration.ofDays(31));

        assertThat(fleet.stored).containsOnlyKeys("partition");
    }

    @Test
    void aRequestThatWasUnderWayWhenBerthStoppedForMonthsCanBeReadAfterItEnds() {
        fleet.send("'op':'add-machines','machines':[{}]");

        fleet.now += Duration.ofDays(90).toMillis();
        fleet.pass(Duration.ofMinutes(9));
        assertThat(fleet.feed.latest).containsKey("request/m/2");

        fleet.pass(Duration.ofMinutes(2));
        assertThat(fleet.feed.latest).doesNotContainKey("request/m/2");
    }

    @Test
    void aStepEndsThoughARequestThatOnceWaitedForItHasBeenForgotten() {
        Feed.Report host = fleet.send("'op':'add-machines','machines':[{}]");
        Feed.Report waiter = fleet.send("'id':'waiter','op':'add-machines','machines':[{'placement':'lxd:0'}]");
        fleet.send("'op':'cancel','request':'waiter'");
        assertThat(waiter.state()).isEqualTo(RequestState.CANCELLED);
        assertThat(fleet.stored.remove("run/" + waiter.status.run())).isNotNull();

        assertThat(fleet.finish(host).state()).isEqualTo(RequestState.SUCCEEDED);
    }

    @Test
    void aFleetThatOnlyEverRunsForAMomentStillForgets() {
        for (int start = 0; start < 2; start++) {
            fleet.now += Duration.ofDays(40).toMillis();
            fleet.pass(Duration.ofSeconds(1));
        }

        assertThat(fleet.feed.latest).containsOnlyKeys("model/m/");
    }
}
