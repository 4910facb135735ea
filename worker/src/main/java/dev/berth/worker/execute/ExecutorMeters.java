package dev.berth.worker.execute;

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

/** What one provider's executor measures. */
record ExecutorMeters(Meter.MeterProvider<Timer> calls, Meter.MeterProvider<Counter> failures) {
    static ExecutorMeters in(MeterRegistry registry, String provider, Backlog backlog) {
        Gauge.builder("berth.executor.backlog", backlog, Backlog::size)
                .description("Tasks read from Kafka and not yet finished")
                .tag("provider", provider)
                .register(registry);
        return new ExecutorMeters(
                Timer.builder("berth.provider.calls")
                        .description("Time taken by calls to a provider")
                        .tag("provider", provider)
                        .withRegistry(registry),
                Counter.builder("berth.provider.failures")
                        .description("Tasks that a provider failed, whether or not they are tried again")
                        .tag("provider", provider)
                        .withRegistry(registry));
    }

    void record(Call made, List<Outcome> outcomes, Duration took) {
        String call = made.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        calls.withTag("call", call).record(took);
        for (Outcome outcome : outcomes) {
            if (outcome.answer() instanceof Answer.Failed failed) {
                failures.withTags("call", call, "code", failed.fault().code().toString())
                        .increment();
            }
        }
    }
}
