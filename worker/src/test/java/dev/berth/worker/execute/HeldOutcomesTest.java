package dev.berth.worker.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeldOutcomesTest {
    private final List<List<Job>> reports = new ArrayList<>();
    private final Map<Duration, Runnable> timers = new LinkedHashMap<>();
    private final HeldOutcomes held = new HeldOutcomes(
            (jobs, outcomes) -> {
                assertThat(outcomes).hasSameSizeAs(jobs);
                reports.add(jobs);
            },
            timers::put);

    @Test
    void slowCallsAreReportedTogetherOnceTheFirstHasWaited() {
        List<Job> jobs = List.of(finish("0", 400), finish("1", 600));
        assertThat(reports).isEmpty();
        assertThat(timers).containsOnlyKeys(Duration.ofMillis(300));

        timers.values().forEach(Runnable::run);
        held.release();

        assertThat(reports).containsExactly(jobs);
    }

    @Test
    void aQuickCallIsReportedAtOnceBehindThoseThatWait() {
        List<Job> jobs = List.of(finish("0", 60_000), finish("1", 5));

        assertThat(reports).containsExactly(jobs);
        assertThat(timers).containsOnlyKeys(Duration.ofMillis(500));
    }

    private Job finish(String machine, int callMillis) {
        Job job = Jobs.delete(machine);
        held.add(
                List.of(job),
                List.of(new Outcome(job.task().ticket(), new Answer.Gone(), null)),
                Duration.ofMillis(callMillis));
        return job;
    }
}
