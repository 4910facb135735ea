package dev.berth.worker.stream;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Lets commits follow the load. A stream thread commits as soon as it has decided all that its last poll returned: one
 * request on an idle fleet waits for no interval, and under load all that arrives during a commit shares the next.
 */
public final class PolledRecords implements ConsumerInterceptor<byte[], byte[]> {
    private static final ThreadLocal<int[]> UNDECIDED = ThreadLocal.withInitial(() -> new int[1]);

    /** Counts one record as decided, and says whether it was the last. */
    static boolean decidedLast() {
        return --UNDECIDED.get()[0] <= 0;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
        UNDECIDED.get()[0] = records.count();
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
