package dev.berth.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.testing.TestKafka;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads one topic from its start. */
final class Tap implements AutoCloseable {
    private final KafkaConsumer<String, String> consumer;
    private final List<ConsumerRecord<String, String>> untaken = new ArrayList<>();

    Tap(String topic) {
        Map<String, Object> properties = new HashMap<>(TestKafka.properties());
        properties.put("auto.offset.reset", "earliest");
        consumer = new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer());
        consumer.assign(consumer.partitionsFor(topic).stream()
                .map(each -> new TopicPartition(topic, each.partition()))
                .toList());
    }

    static String header(ConsumerRecord<String, String> record, String name) {
        return new String(record.headers().lastHeader(name).value(), UTF_8);
    }

    /** The earliest record with this id that has not been taken yet. */
    ConsumerRecord<String, String> take(String id) {
        for (Instant deadline = Instant.now().plusSeconds(30); Instant.now().isBefore(deadline); ) {
            var found = untaken.stream()
                    .filter(record -> record.value().contains("\"id\":\"" + id + "\""))
                    .findFirst();
            if (found.isPresent()) {
                untaken.remove(found.get());
                return found.get();
            }
            consumer.poll(Duration.ofMillis(100)).forEach(untaken::add);
        }
        throw new AssertionError("no record with the id " + id);
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
