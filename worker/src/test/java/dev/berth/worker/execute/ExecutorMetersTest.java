package dev.berth.worker.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Ticket;
import dev.berth.worker.provider.Throughput;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ExecutorMetersTest {
    @Test
    void aSweepIsTimedAndWhatItFindsIsCounted() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        ExecutorMeters meters = ExecutorMeters.in(registry, "lab", new Backlog(new Throughput(1, 1, 1, 0)));

        meters.record(
                new Call.Sweep(List.of()),
                List.of(new Outcome(new Ticket(1, -2, 9), new Answer.Swept(List.of(3, 7)), null)),
                Duration.ofMillis(40));

        assertThat(registry.get("berth.sweep.leftovers")
                        .tag("provider", "lab")
                        .counter()
                        .count())
                .isEqualTo(2);
        assertThat(registry.get("berth.provider.call.duration")
                        .tag("call", "sweep")
                        .timer()
                        .totalTime(TimeUnit.MILLISECONDS))
                .isEqualTo(40);
    }
}
