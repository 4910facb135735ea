package dev.berth.worker.stream;

import static java.util.Objects.requireNonNull;

import dev.berth.worker.KafkaDefaults;
import dev.berth.worker.WorkerSettings;
import dev.berth.worker.decider.run.DeciderSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.processor.TopicNameExtractor;
import org.apache.kafka.streams.state.Stores;

/** This worker's share of the fleet's deciders. */
public final class Deciders implements AutoCloseable {
    private static final long OUTCOMES_HEAD_START_MILLIS = 600_000;

    private final KafkaStreams streams;
    private final OrphanedTransactions orphans;

    private Deciders(KafkaStreams streams, OrphanedTransactions orphans) {
        this.streams = streams;
        this.orphans = orphans;
    }

    public static Deciders start(
            WorkerSettings worker, DeciderSettings settings, MeterRegistry meters, Consumer<Throwable> onFatal) {
        Admin admin = Admin.create(new HashMap<String, Object>(worker.kafka()));
        OrphanedTransactions orphans =
                new OrphanedTransactions(admin, worker.topics().deciderGroup());
        DeciderProcessor.Fleet fleet = new DeciderProcessor.Fleet(
                settings,
                worker.topics(),
                partitions(admin, worker.topics().requests()),
                Clock.systemUTC(),
                DeciderMeters.in(meters));
        KafkaStreams streams = new KafkaStreams(
                topology(fleet), new StreamsConfig(properties(worker, fleet.partitions())), new StreamClients());
        streams.setUncaughtExceptionHandler(failure -> {
            onFatal.accept(failure);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.setStateListener((state, before) -> {
            if (state == KafkaStreams.State.RUNNING) {
                orphans.noteRebalance();
            } else if (state == KafkaStreams.State.ERROR) {
                onFatal.accept(new IllegalStateException("Kafka Streams has stopped on an error"));
            }
        });
        DeciderMeters.measureLag(meters, streams, worker.topics());
        streams.start();
        orphans.watch(() -> streams.state() == KafkaStreams.State.REBALANCING);
        return new Deciders(streams, orphans);
    }

    public boolean ready() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    /** Leaves the group, so that the others take over at once and not after the session's time-out. */
    @Override
    public void close() {
        streams.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                .withTimeout(Duration.ofSeconds(10)));
        orphans.close();
    }

    @SuppressWarnings("removal") // StreamPartitioner has no other abstract method.
    static Topology topology(DeciderProcessor.Fleet fleet) {
        // Streams takes the record with the earlier time first, so outcomes pass a backlog of requests.
        TimestampExtractor requestTime =
                (record, partitionTime) -> fleet.clock().millis();
        TimestampExtractor outcomeTime =
                (record, partitionTime) -> fleet.clock().millis() - OUTCOMES_HEAD_START_MILLIS;
        TopicNameExtractor<Address, byte[]> topic = (address, value, context) -> address.topic();
        StreamPartitioner<Address, byte[]> partition = (name, address, value, count) ->
                Optional.ofNullable(address.partition()).map(Set::of);
        Serializer<String> text = Serdes.String().serializer();
        Serializer<Address> key = (name, address) -> text.serialize(name, address.key());
        return new Topology()
                .addSource(requestTime, "requests", fleet.topics().requests())
                .addSource(outcomeTime, "outcomes", fleet.topics().outcomes())
                .addProcessor("decider", () -> new DeciderProcessor(fleet), "requests", "outcomes")
                .addStateStore(
                        Stores.keyValueStoreBuilder(
                                Stores.persistentKeyValueStore(DeciderProcessor.STORE),
                                Serdes.String(),
                                Serdes.ByteArray()),
                        "decider")
                .addSink("out", topic, key, Serdes.ByteArray().serializer(), partition, "decider");
    }

    private static Map<String, Object> properties(WorkerSettings worker, int partitions) {
        Map<String, Object> properties = KafkaDefaults.consumer(worker, "decider");
        String backoff = StreamsConfig.RETRY_BACKOFF_MS_CONFIG;
        // The producer has a shorter one under the same name.
        properties.put(StreamsConfig.mainConsumerPrefix(backoff), properties.get(backoff));
        properties.putAll(KafkaDefaults.producer(worker));
        properties
                .keySet()
                .removeAll(List.of(
                        "group.id", "client.id", "enable.auto.commit", "isolation.level", "enable.idempotence"));
        Map.<String, Object>ofEntries(
                        Map.entry(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, worker.alone() ? 0 : 1),
                        Map.entry(
                                StreamsConfig.NUM_STREAM_THREADS_CONFIG,
                                Math.max(
                                        1,
                                        Math.min(
                                                partitions, Runtime.getRuntime().availableProcessors() / 2))),
                        // A ceiling: see Polls.
                        Map.entry(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 50),
                        // Records and timers end a poll early, so this only delays a start or a stop.
                        Map.entry(StreamsConfig.POLL_MS_CONFIG, 250),
                        Map.entry(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000),
                        Map.entry(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false))
                .forEach(properties::putIfAbsent);
        properties.putAll(Map.ofEntries(
                Map.entry(StreamsConfig.APPLICATION_ID_CONFIG, worker.topics().deciderGroup()),
                Map.entry(StreamsConfig.STATE_DIR_CONFIG, worker.folder().toString()),
                Map.entry(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2),
                Map.entry(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true),
                Map.entry(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED),
                Map.entry(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class),
                Map.entry(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class),
                Map.entry(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, StoreMemory.class)));
        return properties;
    }

    private static int partitions(Admin admin, String topic) {
        return requireNonNull(admin.describeTopics(List.of(topic))
                        .allTopicNames()
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join()
                        .get(topic))
                .partitions()
                .size();
    }
}
