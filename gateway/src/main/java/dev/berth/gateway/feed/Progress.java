package dev.berth.gateway.feed;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;

/** How far the view has got in each partition, for any thread to wait on. */
final class Progress {
    private record Waiter(TopicPartition partition, long offset, CompletableFuture<Long> reached) {}

    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private final List<Waiter> waiters = new ArrayList<>();

    /** Completes once every record below the offset is in the view. */
    synchronized CompletableFuture<Long> reach(TopicPartition partition, long offset) {
        CompletableFuture<Long> reached = new CompletableFuture<>();
        if (behind(partition, offset) == 0) {
            reached.complete(offset);
        } else {
            waiters.add(new Waiter(partition, offset, reached));
        }
        return reached;
    }

    /** How many offsets the view is short of these. */
    synchronized long behind(Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream()
                .mapToLong(end -> behind(end.getKey(), end.getValue()))
                .sum();
    }

    void advance(Map<TopicPartition, Long> reached) {
        List<Waiter> due;
        synchronized (this) {
            positions.putAll(reached);
            due = waiters.stream()
                    .filter(waiter -> behind(waiter.partition(), waiter.offset()) == 0)
                    .toList();
            waiters.removeIf(waiter -> behind(waiter.partition(), waiter.offset()) == 0);
        }
        due.forEach(waiter -> waiter.reached().complete(waiter.offset()));
    }

    /** For a view that is about to be emptied. Whoever asks from now on waits for the new one. */
    synchronized void forget() {
        positions.clear();
    }

    private long behind(TopicPartition partition, long offset) {
        return Math.max(0, offset - positions.getOrDefault(partition, 0L));
    }
}
