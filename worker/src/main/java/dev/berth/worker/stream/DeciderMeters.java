package dev.berth.worker.stream;

import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Publication;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;

/** What the deciders measure. A transaction that is aborted and redone is counted twice. */
record DeciderMeters(Meter.MeterProvider<Timer> requests, Counter bugs, Counter unreadable) {
    static DeciderMeters in(MeterRegistry registry) {
        return new DeciderMeters(
                Timer.builder("berth.decider.requests")
                        .description("Time from a request's acceptance to its end")
                        .withRegistry(registry),
                Counter.builder("berth.decider.bugs")
                        .description("Decisions dropped because deciding threw")
                        .register(registry),
                Counter.builder("berth.unreadable.records")
                        .description("Records set aside because they name no request")
                        .register(registry));
    }

    void count(Decision decision) {
        for (Publication publication : decision.results()) {
            if (publication.result() instanceof Result.RequestChanged request && request.endedAt() != null) {
                // A rejected record's op is whatever its sender wrote, which would leave the label unbounded.
                String op = request.state() == RequestState.REJECTED ? "any" : request.op();
                requests.withTags("op", op, "state", request.state().toString())
                        .record(Duration.between(request.acceptedAt(), request.endedAt())
                                .abs());
            }
        }
    }
}
