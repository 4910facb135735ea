package dev.berth.worker.stream;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * What a stream thread's last poll returned, so that work can follow the load. The thread commits as soon as it has
 * passed the last record: one request on an idle fleet waits for no interval, and under load all that arrives during a
 * commit shares the next.
 */
public final class PolledRecords implements ConsumerInterceptor<byte[], byte[]> {
    private static final ThreadLocal<Poll> LAST = ThreadLocal.withInitial(Poll::new);

    private static final class Poll {
        ConsumerRecords<byte[], byte[]> records = ConsumerRecords.empty();
        int unseen;
    }

    /** The records that come straight after this one in its partition, as far as they are known. */
    static List<ConsumerRecord<byte[], byte[]>> after(String topic, int partition, long offset) {
        List<ConsumerRecord<byte[], byte[]>> polled = LAST.get().records.records(new TopicPartition(topic, partition));
        int at = Collections.binarySearch(Lists.transform(polled, ConsumerRecord::offset), offset);
        return at < 0 ? List.of() : polled.subList(at + 1, polled.size());
    }

    /** Counts one record as passed, and says whether it was the last. */
    static boolean passedLast() {
        Poll poll = LAST.get();
        if (--poll.unseen <= 0) {
            poll.records = ConsumerRecords.empty();
        }
        return poll.unseen <= 0;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
        Poll poll = LAST.get();
        poll.records = records;
        poll.unseen = records.count();
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
