package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Futures;
import dev.berth.schemas.topic.Topics;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A producer at default settings on the requests topic, and a consumer on the summaries topic. */
final class KafkaRequests extends SeparateRequests {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Override
    public String name() {
        return "kafka";
    }

    @Override
    Answers send(Standalone berth, String model, int requests) throws IOException {
        List<String> lines =
                new String(Api.oneMachineEach(model, requests), UTF_8).lines().toList();
        Properties reading = berth.kafkaProperties();
        reading.setProperty("isolation.level", "read_committed");
        try (Producer<String, String> producer =
                        new KafkaProducer<>(berth.kafkaProperties(), new StringSerializer(), new StringSerializer());
                Consumer<String, String> consumer =
                        new KafkaConsumer<>(reading, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(consumer.partitionsFor(Topics.DEFAULT.summaries()).stream()
                    .map(each -> new TopicPartition(each.topic(), each.partition()))
                    .toList());
            // Fixes each position at the partition's present end.
            consumer.assignment().forEach(consumer::position);

            long start = System.nanoTime();
            var sent = lines.stream()
                    .map(line -> producer.send(new ProducerRecord<>(Topics.DEFAULT.requests(), model, line)))
                    .toList();
            sent.forEach(Futures::getUnchecked);
            Map<String, String> summaries = new HashMap<>();
            while (summaries.size() < requests) {
                verify(Figure.secondsSince(start) < PATIENCE.toSeconds(), "only %s summaries came", summaries.size());
                for (ConsumerRecord<String, String> summary : consumer.poll(Duration.ofSeconds(1))) {
                    if (summary.key().startsWith(model + "/one-")) {
                        summaries.put(summary.key(), summary.value());
                    }
                }
            }
            return new Answers(List.copyOf(summaries.values()), Figure.secondsSince(start));
        }
    }
}
