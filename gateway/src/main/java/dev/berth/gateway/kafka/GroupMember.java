package dev.berth.gateway.kafka;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This gateway's share of a job that must be done at least once for each record of a topic. For one thread. */
public final class GroupMember implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupMember.class);
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final boolean alone;
    private final Map<TopicPartition, OffsetAndMetadata> done = new HashMap<>();
    private boolean uncommitted;
    private boolean joined;
    private long committedAtNanos = System.nanoTime();

    /**
     * Joins the job's group.
     *
     * @param since where to begin in a partition that the group has never read
     * @param onHandedOver hears of each partition that passes to another gateway
     */
    public GroupMember(
            Clients clients, String job, String topic, Instant since, Consumer<TopicPartition> onHandedOver) {
        alone = clients.alone();
        consumer = clients.member(job);
        consumer.subscribe(List.of(topic), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                if (since.isAfter(Instant.EPOCH)) {
                    begin(partitions, since);
                }
                joined = true;
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
                commitNow();
                onPartitionsLost(partitions);
            }

            @Override
            public void onPartitionsLost(Collection<TopicPartition> partitions) {
                partitions.forEach(done::remove);
                partitions.forEach(onHandedOver);
            }
        });
    }

    /** With {@code wanted} false it only keeps its place in the group. */
    public ConsumerRecords<byte[], byte[]> poll(boolean wanted, Duration timeout) {
        if (uncommitted && System.nanoTime() - committedAtNanos >= COMMIT_INTERVAL.toNanos()) {
            uncommitted = false;
            committedAtNanos = System.nanoTime();
            consumer.commitAsync(Map.copyOf(done), (offsets, failure) -> uncommitted |= failure != null);
        }
        if (wanted) {
            consumer.resume(consumer.paused());
        } else {
            consumer.pause(consumer.assignment());
        }
        return consumer.poll(timeout);
    }

    /** Whether it has been given its share, and has recorded where that begins. */
    public boolean hasJoined() {
        return joined;
    }

    /** Says that no record below the offset needs doing again. */
    public void done(TopicPartition partition, long offset) {
        OffsetAndMetadata before = done.put(partition, new OffsetAndMetadata(offset));
        uncommitted |= before == null || before.offset() != offset;
    }

    @Override
    public void close() {
        Thread.interrupted();
        commitNow();
        // Leaving hands the partitions over at once. A gateway that is alone has nobody to hand them to.
        Clients.close(consumer, alone ? Duration.ZERO : PATIENCE);
    }

    private void begin(Collection<TopicPartition> partitions, Instant since) {
        while (true) {
            try {
                var committed = consumer.committed(Set.copyOf(partitions));
                List<TopicPartition> unread = partitions.stream()
                        .filter(each -> committed.get(each) == null)
                        .toList();
                Map<TopicPartition, Long> starts = new HashMap<>(consumer.endOffsets(unread));
                consumer.offsetsForTimes(Maps.toMap(unread, each -> since.toEpochMilli()))
                        .forEach((partition, first) -> {
                            if (first != null) {
                                starts.put(partition, first.offset());
                            }
                        });
                starts.forEach(consumer::seek);
                starts.forEach(this::done);
                commitNow();
                return;
            } catch (TimeoutException e) {
                LOG.info("Still waiting for Kafka to say where to begin: {}", e.getMessage());
            }
        }
    }

    private void commitNow() {
        try {
            if (!done.isEmpty()) {
                consumer.commitSync(Map.copyOf(done), PATIENCE);
                done.clear();
            }
        } catch (InterruptException e) {
            throw e;
        } catch (KafkaException e) {
            LOG.info("Could not commit offsets, so some records will be handled again: {}", e.getMessage());
        }
    }
}
