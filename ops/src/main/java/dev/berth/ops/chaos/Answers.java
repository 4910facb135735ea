package dev.berth.ops.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The final summaries on the summaries topic, which is where an accepted request must turn up without further asking. */
final class Answers implements AutoCloseable {
    private final Map<String, CompletableFuture<Summary>> byName = new ConcurrentHashMap<>();
    private final List<String> contradictions = new CopyOnWriteArrayList<>();
    private final KafkaConsumer<String, byte[]> consumer;
    private final Thread reader = new Thread(this::read, "answers");

    Answers(Map<String, Object> kafka) {
        consumer = fromTheStart(kafka);
        reader.start();
    }

    static KafkaConsumer<String, byte[]> fromTheStart(Map<String, Object> kafka) {
        Map<String, Object> properties = new HashMap<>(kafka);
        properties.putAll(Map.of(
                "fetch.min.bytes",
                100_000,
                "fetch.max.wait.ms",
                200,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "max.poll.records",
                5000));
        var consumer = new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer());
        consumer.assign(consumer.partitionsFor(Topics.DEFAULT.summaries()).stream()
                .map(each -> new TopicPartition(each.topic(), each.partition()))
                .toList());
        return consumer;
    }

    /** Empty if none comes in time. */
    Optional<Summary> await(Request request) {
        return of(request.model() + "/" + request.id())
                .thenApply(Optional::of)
                .completeOnTimeout(Optional.empty(), Front.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    /** A summary may be published again, but never as another. */
    List<String> contradictions() {
        return contradictions;
    }

    @Override
    public void close() {
        consumer.wakeup();
        Uninterruptibles.joinUninterruptibly(reader);
    }

    private void read() {
        try {
            while (true) {
                consumer.poll(Duration.ofSeconds(1)).forEach(record -> {
                    JsonNode answer = Json.read(record.value(), JsonNode.class);
                    if (answer.has("state")) {
                        hear(record.key(), Json.MAPPER.convertValue(answer, Summary.class));
                    }
                });
            }
        } catch (WakeupException closed) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    private void hear(String name, Summary summary) {
        if (!of(name).complete(summary) && !essence(of(name).join()).equals(essence(summary))) {
            contradictions.add(name + ": " + essence(of(name).join()) + ", then " + essence(summary));
        }
    }

    private static List<?> essence(Summary summary) {
        return Arrays.asList(
                summary.state(), summary.counts(), summary.acceptedAt(), summary.endedAt(), summary.items());
    }

    private CompletableFuture<Summary> of(String name) {
        return byName.computeIfAbsent(name, absent -> new CompletableFuture<>());
    }
}
