package dev.berth.worker.execute;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Which actions still owe outcomes, so that no offset is committed past one. Only the poll thread calls it. */
final class Unacknowledged {
    private record Owed(long offset, AtomicInteger outcomes) {}

    private final Map<TopicPartition, Deque<Owed>> partitions = new HashMap<>();

    /** Returns what to run, from any thread, as each of the action's outcomes is acknowledged. */
    Runnable expect(TopicPartition partition, long offset, int outcomes) {
        AtomicInteger left = new AtomicInteger(outcomes);
        partitions.computeIfAbsent(partition, absent -> new ArrayDeque<>()).add(new Owed(offset, left));
        return left::decrementAndGet;
    }

    /** The offsets that have become safe to commit since the last call. */
    Map<TopicPartition, OffsetAndMetadata> advance() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        partitions.forEach((partition, owed) -> {
            while (!owed.isEmpty() && owed.element().outcomes().get() == 0) {
                offsets.put(partition, new OffsetAndMetadata(owed.remove().offset() + 1));
            }
        });
        return offsets;
    }

    void clear() {
        partitions.clear();
    }
}
