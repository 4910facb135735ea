package dev.berth.gateway.feed;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.Result.RequestChanged;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts requests where their summaries are published, so that the sum over gateways counts each once. */
final class RequestMetrics {
    // A rejected request's op is whatever its sender wrote, and labels have to be bounded.
    private static final Set<String> OPS = Stream.of(Op.class.getPermittedSubclasses())
            .map(op -> op.getAnnotation(JsonTypeName.class).value())
            .collect(Collectors.toUnmodifiableSet());
    private static final Duration[] BUCKETS = LongStream.of(
                    10, 25, 100, 250, 1000, 5000, 15_000, 60_000, 300_000, 1_800_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Meter.MeterProvider<Counter> ended;
    private final Meter.MeterProvider<Timer> duration;

    RequestMetrics(MeterRegistry metrics) {
        ended = Counter.builder("berth.summaries.published")
                .description("Requests that have ended, by op and final state")
                .withRegistry(metrics);
        duration = Timer.builder("berth.request.duration")
                .description("From a request's acceptance to its end")
                .serviceLevelObjectives(BUCKETS)
                .withRegistry(metrics);
    }

    void ended(RequestChanged run) {
        String op = OPS.contains(run.op()) ? run.op() : "other";
        ended.withTags("op", op, "state", run.state().toString()).increment();
        if (run.endedAt() != null) {
            duration.withTag("op", op).record(Duration.between(run.acceptedAt(), run.endedAt()));
        }
    }
}
