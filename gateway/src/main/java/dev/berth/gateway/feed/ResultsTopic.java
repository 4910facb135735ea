package dev.berth.gateway.feed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.berth.gateway.kafka.Clients;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/** What the brokers say about the results topic. */
public final class ResultsTopic implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 4000;

    record Shape(String id, List<TopicPartition> partitions) {}

    private final Admin admin;
    private final String name;
    private final Map<TopicPartition, CompletableFuture<Long>> asking = new HashMap<>();
    private final Map<TopicPartition, CompletableFuture<Long>> queued = new HashMap<>();

    public ResultsTopic(Clients clients) {
        admin = clients.admin();
        name = clients.topics().results();
    }

    /** Nothing, if Kafka cannot say just now. */
    Optional<Shape> describe() throws InterruptedException {
        DescribeTopicsOptions options = new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS);
        return answer(admin.describeTopics(List.of(name), options).allTopicNames())
                .map(topics -> {
                    TopicDescription topic = requireNonNull(topics.get(name));
                    return new Shape(
                            topic.topicId().toString(),
                            topic.partitions().stream()
                                    .map(partition -> new TopicPartition(name, partition.partition()))
                                    .toList());
                });
    }

    /** The first or last offset of each partition that answers. */
    Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) throws InterruptedException {
        ListOffsetsResult result = list(partitions, which);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (TopicPartition partition : partitions) {
            answer(result.partitionResult(partition)).ifPresent(info -> offsets.put(partition, info.offset()));
        }
        return offsets;
    }

    /** Where committed records end, as of some time after this call. Callers that come together share a question. */
    synchronized CompletableFuture<Long> end(TopicPartition partition) {
        CompletableFuture<Long> end = queued.computeIfAbsent(partition, absent -> new CompletableFuture<>());
        askNext(partition);
        return end;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private synchronized void askNext(TopicPartition partition) {
        CompletableFuture<Long> end = asking.containsKey(partition) ? null : queued.remove(partition);
        if (end == null) {
            return;
        }
        asking.put(partition, end);
        var unused = list(List.of(partition), OffsetSpec.latest())
                .partitionResult(partition)
                .whenComplete((info, failure) -> {
                    answered(partition);
                    if (failure == null) {
                        end.complete(info.offset());
                    } else {
                        end.completeExceptionally(failure);
                    }
                });
    }

    private synchronized void answered(TopicPartition partition) {
        asking.remove(partition);
        askNext(partition);
    }

    private ListOffsetsResult list(List<TopicPartition> partitions, OffsetSpec which) {
        return admin.listOffsets(
                Maps.toMap(partitions, partition -> which),
                new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs(TIMEOUT_MILLIS));
    }

    private <T> Optional<T> answer(KafkaFuture<T> future) throws InterruptedException {
        try {
            return Optional.of(future.get());
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            if (cause instanceof RetriableException) {
                return Optional.empty();
            }
            throw new KafkaException("cannot read " + name + ": " + cause.getMessage(), cause);
        }
    }
}
