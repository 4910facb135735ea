package dev.berth.worker.stream;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A stream thread's polls, so that work can follow the load. One request on an idle fleet commits at once. Under load,
 * a transaction stays open for as long as records keep coming, up to the commit interval, and they all share its cost.
 */
final class Polls {
    private static final ThreadLocal<Polls> OF_THREAD = ThreadLocal.withInitial(Polls::new);
    private static final int QUIET_RECORDS = 2;
    private static final Duration LULL = Duration.ofMillis(2);

    private ConsumerRecords<byte[], byte[]> latest = ConsumerRecords.empty();
    private final Queue<Long> alarmsNanos = new PriorityQueue<>();
    private int unseen;
    private @Nullable Runnable commitAtLull;

    private Polls() {}

    static Polls ofThisThread() {
        return OF_THREAD.get();
    }

    ConsumerRecords<byte[], byte[]> poll(
            Function<Duration, ConsumerRecords<byte[], byte[]>> consumer, Duration timeout) {
        ConsumerRecords<byte[], byte[]> records = consumer.apply(Comparators.min(timeout, patience()));
        if (!records.isEmpty()) {
            latest = records;
            unseen = records.count();
        } else if (commitAtLull != null) {
            commitAtLull.run();
            commitAtLull = null;
        }
        return records;
    }

    /** Ends whichever poll is waiting at that time, since Streams looks at its schedule only between polls. */
    void wakeIn(Duration delay) {
        alarmsNanos.add(System.nanoTime() + delay.toNanos());
    }

    /** The records that come straight after this one in its partition, as far as they are known. */
    List<ConsumerRecord<byte[], byte[]>> after(String topic, int partition, long offset) {
        List<ConsumerRecord<byte[], byte[]>> polled = latest.records(new TopicPartition(topic, partition));
        int at = Collections.binarySearch(Lists.transform(polled, ConsumerRecord::offset), offset);
        return at < 0 ? List.of() : polled.subList(at + 1, polled.size());
    }

    /** Counts one record as processed. After the poll's last, it commits now or at the next lull. */
    void passed(Runnable commit) {
        if (--unseen > 0) {
            return;
        }
        if (commitAtLull == null && latest.count() <= QUIET_RECORDS) {
            commit.run();
        } else {
            commitAtLull = commit;
        }
        latest = ConsumerRecords.empty();
    }

    private Duration patience() {
        long now = System.nanoTime();
        while (!alarmsNanos.isEmpty() && alarmsNanos.element() <= now) {
            alarmsNanos.remove();
        }
        if (commitAtLull != null) {
            return LULL;
        }
        return alarmsNanos.isEmpty()
                ? ChronoUnit.FOREVER.getDuration()
                : Duration.ofNanos(alarmsNanos.element() - now).plusMillis(2);
    }
}
