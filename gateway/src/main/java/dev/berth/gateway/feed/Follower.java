package dev.berth.gateway.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.berth.gateway.kafka.Clients;
import dev.berth.gateway.store.Store;
import dev.berth.gateway.view.Change;
import dev.berth.gateway.view.Origin;
import dev.berth.gateway.view.ViewWriter;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the view up with the results topic, and rebuilds it when it cannot be carried on from. */
public final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final Duration POLL = Duration.ofSeconds(5);
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofMinutes(10);
    private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(5);

    private final Clients clients;
    private final ResultsTopic topic;
    private final Pulse pulse;
    private final Store store;
    private final Progress progress = new Progress();
    private final Counter applied;
    private volatile List<TopicPartition> partitions = List.of();
    private volatile boolean caughtUp;

    public Follower(Clients clients, ResultsTopic topic, Pulse pulse, Store store, MeterRegistry metrics) {
        this.clients = clients;
        this.topic = topic;
        this.pulse = pulse;
        this.store = store;
        applied = Counter.builder("berth.view.records")
                .description("Results applied to this gateway's view")
                .register(metrics);
        Gauge.builder(
                        "berth.view.lag.records",
                        () -> pulse.latest()
                                .map(reading -> progress.behind(reading.ends()))
                                .orElse(0L))
                .description("Offsets of the results topic that the view has yet to reach")
                .register(metrics);
    }

    /** Whether the view has reached what the topic held when it was opened. */
    public boolean isCaughtUp() {
        return caughtUp;
    }

    /**
     * Completes once the view has all that any gateway can have told a caller about a model, or about all models.
     * Fails if that takes long.
     */
    public CompletableFuture<?> catchUp(@Nullable String model) {
        if (clients.alone()) {
            return CompletableFuture.completedFuture(null);
        }
        List<TopicPartition> all = partitions;
        List<TopicPartition> wanted = model == null
                ? all
                : List.of(all.get(BuiltInPartitioner.partitionForKey(model.getBytes(UTF_8), all.size())));
        return CompletableFuture.allOf(wanted.stream()
                        .map(partition -> topic.end(partition).thenCompose(end -> progress.reach(partition, end)))
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(CATCH_UP_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Runs until interrupted. The listener hears of changes once they can be read from the view. */
    public void run(Consumer<List<Change>> listener) throws InterruptedException {
        store.open();
        while (true) {
            Pulse.Reading start = pulse.awaitWhole();
            Map<TopicPartition, Long> firsts = topic.offsets(start.shape().partitions(), OffsetSpec.earliest());
            if (firsts.size() == start.ends().size()) {
                String flaw = follow(start, firsts, listener);
                LOG.warn("Rebuilding the view, because {}", flaw);
                caughtUp = false;
                progress.forget();
                store.clear();
            }
        }
    }

    Progress progress() {
        return progress;
    }

    /** Returns only when the view has to be rebuilt, with the reason. */
    private String follow(Pulse.Reading start, Map<TopicPartition, Long> firsts, Consumer<List<Change>> listener) {
        Origin origin = Origin.read(store).orElse(Origin.of(start.shape().id(), start.at()));
        origin.write(store);
        ViewWriter writer = new ViewWriter(store);
        Map<TopicPartition, Long> offsets = new HashMap<>(firsts);
        offsets.replaceAll(
                (partition, first) -> writer.offset(partition.partition()).orElse(first));
        if (offsets.entrySet().stream()
                .anyMatch(at -> at.getValue() > start.ends().getOrDefault(at.getKey(), 0L))) {
            return "it is ahead of the topic";
        }
        partitions = start.shape().partitions();
        progress.advance(offsets);
        KafkaConsumer<byte[], byte[]> consumer = clients.consumer("view");
        try {
            consumer.assign(offsets.keySet());
            offsets.forEach(consumer::seek);
            for (Pulse.Reading goal = start; ; apply(consumer.poll(POLL), writer, listener)) {
                Pulse.Reading latest = pulse.latest().orElse(start);
                Optional<String> flaw = origin.flaw(latest.shape().id(), Instant.now());
                if (flaw.isPresent()) {
                    return flaw.get();
                }
                if (progress.behind(goal.ends()) == 0) {
                    origin = checkpoint(origin, goal.at());
                    caughtUp = true;
                    goal = latest.isWhole() ? latest : goal;
                }
            }
        } catch (OffsetOutOfRangeException e) {
            return "the topic no longer has the offsets that it stopped at";
        } finally {
            Clients.close(consumer, Duration.ZERO);
        }
    }

    private void apply(ConsumerRecords<byte[], byte[]> records, ViewWriter writer, Consumer<List<Change>> listener) {
        if (records.nextOffsets().isEmpty()) {
            return;
        }
        for (ConsumerRecord<byte[], byte[]> record : records) {
            writer.apply(record.partition(), record.offset(), record.key(), record.value());
        }
        // These are past the transaction markers, as the topic's end is.
        Map<TopicPartition, Long> next = Maps.transformValues(records.nextOffsets(), OffsetAndMetadata::offset);
        next.forEach((partition, offset) -> writer.advance(partition.partition(), offset));
        List<Change> changes = writer.commit();
        if (!changes.isEmpty()) {
            listener.accept(changes);
        }
        progress.advance(next);
        applied.increment(records.count());
    }

    private Origin checkpoint(Origin origin, Instant currentAt) {
        if (currentAt.isBefore(origin.currentAt().plus(CHECKPOINT_INTERVAL))) {
            return origin;
        }
        Origin later = Origin.of(origin.topicId(), currentAt);
        later.write(store);
        store.flush();
        return later;
    }
}
