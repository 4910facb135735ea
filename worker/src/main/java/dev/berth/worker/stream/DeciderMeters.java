package dev.berth.worker.stream;

import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Publication;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;

/** Counts what decisions publish. A transaction that is aborted and redone is counted twice. */
final class DeciderMeters {
    private DeciderMeters() {}

    static void count(MeterRegistry meters, Decision decision) {
        for (Publication publication : decision.results()) {
            if (publication.result() instanceof Result.RequestChanged request && request.endedAt() != null) {
                // A rejected record's op is whatever its sender wrote, which would leave the label unbounded.
                String op = request.state() == RequestState.REJECTED ? "any" : request.op();
                meters.timer(
                                "berth.decider.requests",
                                "op",
                                op,
                                "state",
                                request.state().toString())
                        .record(Duration.between(request.acceptedAt(), request.endedAt())
                                .abs());
            }
        }
    }
}
