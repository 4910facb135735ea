package dev.berth.gateway.kafka;

import dev.berth.schemas.topic.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Makes clients from the operator's properties, which cannot undo those that correctness rests on.
 *
 * @param alone whether this is the fleet's only gateway
 */
public record Clients(Map<String, String> properties, Topics topics, boolean alone) {
    private static final Map<String, String> DEFAULTS = Map.of(
            "enable.metrics.push",
            "false",
            "metric.reporters",
            "",
            "fetch.max.wait.ms",
            "1000",
            "fetch.max.bytes",
            "8388608",
            "max.poll.records",
            "2000",
            "session.timeout.ms",
            "6000",
            "heartbeat.interval.ms",
            "1000",
            "batch.size",
            "131072");

    public Admin admin() {
        return Admin.create(properties("admin", Map.of()));
    }

    public KafkaProducer<byte[], byte[]> producer(String job, Map<String, String> required) {
        Map<String, Object> all = properties(job, required);
        all.putAll(Map.of("acks", "all", "enable.idempotence", "true"));
        all.keySet().removeAll(Set.of("transactional.id", "partitioner.class", "partitioner.ignore.keys"));
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer in no group, whose caller keeps the offsets. */
    public KafkaConsumer<byte[], byte[]> consumer(String job) {
        return consumer(job, Map.of("auto.offset.reset", "none"));
    }

    /** A member of the group that shares one job between the fleet's gateways. */
    KafkaConsumer<byte[], byte[]> member(String job) {
        Map<String, String> required = new HashMap<>(Map.of(
                "group.id", topics.prefix() + "." + job,
                "auto.offset.reset", "earliest",
                // Its heartbeat thread wakes this often.
                "retry.backoff.ms", "100"));
        if (alone) {
            // A static member takes over from its killed self without waiting for the session to time out.
            required.put("group.instance.id", "alone");
        }
        return consumer(job, required);
    }

    /** Closes without waiting for the fetch in flight, even on an interrupted thread. */
    public static void close(KafkaConsumer<byte[], byte[]> consumer, Duration patience) {
        Thread.interrupted();
        consumer.close(CloseOptions.timeout(patience));
    }

    @Override
    public String toString() {
        return "Kafka clients for " + topics.prefix();
    }

    private KafkaConsumer<byte[], byte[]> consumer(String job, Map<String, String> required) {
        Map<String, Object> all = properties(job, required);
        all.putAll(Map.of(
                "isolation.level", "read_committed",
                "enable.auto.commit", "false",
                "allow.auto.create.topics", "false",
                "group.protocol", "classic"));
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private Map<String, Object> properties(String job, Map<String, String> required) {
        Map<String, Object> all = new HashMap<>(DEFAULTS);
        all.putAll(properties);
        all.keySet().removeAll(Set.of("group.id", "group.instance.id"));
        all.put("client.id", "berth-gateway-" + job);
        all.putAll(required);
        return all;
    }
}
