package dev.berth.worker;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.execute.Executor;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.routing.Providers;
import dev.berth.worker.stream.Deciders;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A running worker. The fleet's topics must exist before it starts. */
public final class Worker implements AutoCloseable {
    private final Deciders deciders;
    private final List<Executor> executors;
    private final Producer<String, byte[]> outcomes;

    private Worker(Deciders deciders, List<Executor> executors, Producer<String, byte[]> outcomes) {
        this.deciders = deciders;
        this.executors = executors;
        this.outcomes = outcomes;
    }

    /** {@code onFatal} hears, on any thread, of a failure after which this worker does no more work. */
    public static Worker start(WorkerSettings settings, MeterRegistry meters, Consumer<Throwable> onFatal) {
        Map<String, ProviderRules> rules = new LinkedHashMap<>();
        Map<String, Provider> connected = new LinkedHashMap<>();
        settings.providers().forEach((name, provider) -> {
            rules.put(name, Providers.rules(provider, settings.ssh()));
            if (settings.executors().contains(name)) {
                connected.put(name, Providers.connect(provider, settings.ssh()));
            }
        });
        DeciderSettings deciding = new DeciderSettings(rules, Policies.compile(settings.policies()));
        Deciders deciders = Deciders.start(settings, deciding, meters, onFatal);
        Map<String, Object> properties = KafkaDefaults.producer(settings);
        properties.putIfAbsent("linger.ms", 0);
        Producer<String, byte[]> outcomes =
                new KafkaProducer<>(properties, new StringSerializer(), new ByteArraySerializer());
        Executor.Shared shared = new Executor.Shared(settings, outcomes, meters, onFatal);
        List<Executor> executors = new ArrayList<>();
        connected.forEach((name, provider) -> executors.add(
                new Executor(shared, name, provider, deciding.rules(name).throughput())));
        executors.forEach(Executor::start);
        return new Worker(deciders, executors, outcomes);
    }

    public boolean ready() {
        return deciders.ready() && executors.stream().allMatch(Executor::ready);
    }

    @Override
    public void close() {
        // Side by side, since each holds its models up until it has left its group.
        List<Thread> leaving = executors.stream()
                .map(executor -> new Thread(executor::close, "berth-leave"))
                .toList();
        leaving.forEach(Thread::start);
        deciders.close();
        leaving.forEach(Uninterruptibles::joinUninterruptibly);
        outcomes.close(Duration.ofSeconds(2));
    }
}
