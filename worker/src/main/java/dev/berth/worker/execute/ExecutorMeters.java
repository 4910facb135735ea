package dev.berth.worker.execute;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** What one provider's executor measures. A task is one machine's part in a call. */
final class ExecutorMeters {
    private static final Duration[] BUCKETS = LongStream.of(10, 100, 500, 2500, 10_000, 30_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Meter.MeterProvider<Timer> newTimer;
    private final Meter.MeterProvider<Counter> newFailures;
    private final Map<Class<?>, Timer> calls = new ConcurrentHashMap<>();
    private final Map<ErrorCode, Counter> failures = new ConcurrentHashMap<>();
    private final Counter tasks;
    private final Counter retries;
    private final Counter leftovers;

    private ExecutorMeters(MeterRegistry registry, String provider) {
        newTimer = Timer.builder("berth.provider.call.duration")
                .description("Time taken by calls to a provider")
                .serviceLevelObjectives(BUCKETS)
                .tag("provider", provider)
                .withRegistry(registry);
        newFailures = Counter.builder("berth.provider.failures")
                .description("Tasks that a provider failed for good")
                .tag("provider", provider)
                .withRegistry(registry);
        tasks = Counter.builder("berth.provider.tasks")
                .description("Tasks that were answered, in any way")
                .tag("provider", provider)
                .register(registry);
        retries = Counter.builder("berth.provider.retries")
                .description("Tasks that met a passing failure, and are tried again while their request lasts")
                .tag("provider", provider)
                .register(registry);
        leftovers = Counter.builder("berth.sweep.leftovers")
                .description("Instances that a sweep found after Berth had given them up")
                .tag("provider", provider)
                .register(registry);
    }

    static ExecutorMeters in(MeterRegistry registry, String provider, Backlog backlog) {
        Gauge.builder("berth.executor.backlog", backlog, Backlog::size)
                .description("Tasks read from Kafka and not yet finished")
                .tag("provider", provider)
                .register(registry);
        return new ExecutorMeters(registry, provider);
    }

    void record(Call made, List<Outcome> outcomes, Duration took) {
        calls.computeIfAbsent(
                        made.getClass(),
                        kind -> newTimer.withTag("call", kind.getSimpleName().toLowerCase(Locale.ROOT)))
                .record(took);
        tasks.increment(outcomes.size());
        for (Outcome outcome : outcomes) {
            if (outcome.answer() instanceof Answer.Failed failed) {
                (failed.isTransient() ? retries : failures(failed.fault().code())).increment();
            } else if (outcome.answer() instanceof Answer.Swept swept) {
                leftovers.increment(swept.present().size());
            }
        }
    }

    private Counter failures(ErrorCode code) {
        return failures.computeIfAbsent(code, absent -> newFailures.withTag("code", code.toString()));
    }
}
