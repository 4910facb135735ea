package dev.berth.worker;

import java.util.HashMap;
import java.util.Map;

/** The client settings that deciders and executors share. The configuration may override all but those for safety. */
public final class KafkaDefaults {
    private KafkaDefaults() {}

    /** {@code member} tells this consumer from the worker's others. */
    public static Map<String, Object> consumer(WorkerSettings worker, String member) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                // The least that brokers allow by default: how long a killed worker's partitions stay with it.
                "session.timeout.ms",
                6000,
                // How soon the others hear that a worker has left.
                "heartbeat.interval.ms",
                worker.alone() ? 2000 : 500,
                // Its heartbeat thread wakes this often, even when there is nothing to do.
                "retry.backoff.ms",
                100,
                "enable.metrics.push",
                false));
        if (worker.alone()) {
            properties.put("group.instance.id", member);
        }
        properties.putAll(worker.kafka());
        properties.putAll(Map.of(
                "isolation.level", "read_committed", "enable.auto.commit", false, "auto.offset.reset", "earliest"));
        return properties;
    }

    public static Map<String, Object> producer(WorkerSettings worker) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "batch.size",
                256 * 1024,
                "compression.type",
                "lz4",
                "retry.backoff.ms",
                5,
                "enable.metrics.push",
                false));
        properties.putAll(worker.kafka());
        properties.putAll(Map.of("acks", "all", "enable.idempotence", true));
        return properties;
    }
}
