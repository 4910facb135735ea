package dev.berth.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.testing.TestKafka;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.RequestHeaders;
import dev.berth.schemas.topic.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes results as a decider does, but when a test says, so that it can hold a request at any stage. */
final class ScriptedDecider implements AutoCloseable {
    private static final int PARTITIONS = 2;

    private final Topics topics = TestKafka.newTopics(PARTITIONS);
    private final Tap requests = new Tap(topics.requests());
    private final KafkaProducer<byte[], byte[]> producer;

    ScriptedDecider() {
        Map<String, Object> properties = new HashMap<>(TestKafka.properties());
        properties.putAll(Map.of("transactional.id", topics.prefix(), "retry.backoff.ms", "5"));
        producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        producer.initTransactions();
    }

    Topics topics() {
        return topics;
    }

    Tap requests() {
        return requests;
    }

    /** Waits for the next submission with this id. */
    String nonceOf(String id) {
        return Tap.header(requests.take(id), RequestHeaders.NONCE);
    }

    void commit(Result... results) {
        send(results);
        producer.commitTransaction();
    }

    void abort(Result... results) {
        send(results);
        producer.flush();
        producer.abortTransaction();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        requests.close();
    }

    private void send(Result... results) {
        producer.beginTransaction();
        for (Result result : results) {
            int partition =
                    BuiltInPartitioner.partitionForKey(result.key().model().getBytes(UTF_8), PARTITIONS);
            var unused = producer.send(new ProducerRecord<>(
                    topics.results(), partition, result.key().toString().getBytes(UTF_8), Json.write(result)));
        }
    }
}
