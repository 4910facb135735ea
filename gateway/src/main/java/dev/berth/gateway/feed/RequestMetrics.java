package dev.berth.gateway.feed;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.google.common.collect.Maps;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.RequestState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts requests where their summaries are published, so that the sum over gateways counts each once. */
final class RequestMetrics {
    // A rejected request's op is whatever its sender wrote, and labels have to be bounded.
    private static final Set<String> OPS = Stream.concat(
                    Stream.of(Op.class.getPermittedSubclasses())
                            .map(op -> op.getAnnotation(JsonTypeName.class).value()),
                    Stream.of("expire", "sweep"))
            .collect(Collectors.toUnmodifiableSet());
    private static final Duration[] BUCKETS = LongStream.of(
                    10, 25, 100, 250, 1000, 5000, 15_000, 60_000, 300_000, 1_800_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record OfOp(Map<RequestState, Counter> ended, Timer duration) {}

    private final Meter.MeterProvider<Counter> ended;
    private final Meter.MeterProvider<Timer> duration;
    private final Counter items;
    private final Map<String, OfOp> byOp = new HashMap<>();

    RequestMetrics(MeterRegistry metrics) {
        ended = Counter.builder("berth.requests")
                .description("Requests that have ended, by op and final state")
                .withRegistry(metrics);
        duration = Timer.builder("berth.request.duration")
                .description("From a request's acceptance to its end")
                .serviceLevelObjectives(BUCKETS)
                .withRegistry(metrics);
        items = Counter.builder("berth.items")
                .description("The items of requests that have ended, other than dry runs and rejected ones")
                .register(metrics);
    }

    static String boundedOp(RequestChanged run) {
        return OPS.contains(run.op()) ? run.op() : "other";
    }

    void ended(RequestChanged run) {
        OfOp meters = byOp.computeIfAbsent(boundedOp(run), this::register);
        requireNonNull(meters.ended().get(run.state())).increment();
        if (run.endedAt() != null) {
            meters.duration().record(Duration.between(run.acceptedAt(), run.endedAt()));
        }
        if (!run.dryRun() && run.state() != RequestState.REJECTED) {
            items.increment(run.total());
        }
    }

    /** Every state starts at 0, or Prometheus would not see an op's first failure as an increase. */
    private OfOp register(String op) {
        return new OfOp(
                Maps.toMap(
                        Stream.of(RequestState.values())
                                .filter(RequestState::isFinal)
                                .toList(),
                        state -> ended.withTags("op", op, "state", state.toString())),
                duration.withTag("op", op));
    }
}
