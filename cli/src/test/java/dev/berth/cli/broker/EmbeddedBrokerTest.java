package dev.berth.cli.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import dev.berth.cli.folder.DataFolder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
    private static final TopicPartition NOTES = new TopicPartition("notes", 0);

    @Test
    void aCommitThatACrashCutShortIsFinishedAtTheNextStart(@TempDir Path running, @TempDir Path crashed)
            throws Exception {
        int oldPort;
        try (DataFolder.Hold folder = new DataFolder(running).hold("test");
                EmbeddedBroker broker = EmbeddedBroker.start(folder, 0)) {
            oldPort = HostAndPort.fromString(broker.address()).getPort();
            commit(broker, "committed");
            copy(running.resolve("kafka"), crashed.resolve("kafka"));
        }
        // What is left is the decision to commit, without the topic's marker or the note that all is done.
        dropLastBatch(crashed.resolve("kafka/" + NOTES));
        dropLastBatch(crashed.resolve("kafka/__transaction_state-0"));

        try (ServerSocketChannel oldAddress = ServerSocketChannel.open()
                        .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), oldPort));
                DataFolder.Hold folder = new DataFolder(crashed).hold("test");
                EmbeddedBroker broker = EmbeddedBroker.start(folder, 0);
                var consumer = new KafkaConsumer<>(
                        client(broker, Map.of("isolation.level", "read_committed")),
                        new StringDeserializer(),
                        new StringDeserializer())) {
            consumer.assign(List.of(NOTES));
            consumer.seek(NOTES, 0);

            assertThat(consumer.poll(Duration.ofSeconds(30)))
                    .extracting(ConsumerRecord::value)
                    .containsExactly("committed");
            // Markers are lost only now and then, but always by a broker that first acts on the old metadata.
            oldAddress.configureBlocking(false);
            assertThat(oldAddress.accept()).as("a call to the old port").isNull();
        }
    }

    private static void commit(EmbeddedBroker broker, String note) throws Exception {
        try (Admin admin = Admin.create(client(broker, Map.of()));
                var producer = new KafkaProducer<>(
                        client(broker, Map.of("transactional.id", "writer")),
                        new StringSerializer(),
                        new StringSerializer())) {
            admin.createTopics(List.of(new NewTopic(NOTES.topic(), 1, (short) 1)))
                    .all()
                    .get();
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(NOTES.topic(), note)).get();
            producer.commitTransaction();
            await().until(() -> admin.describeTransactions(List.of("writer"))
                            .description("writer")
                            .get()
                            .state()
                    == TransactionState.COMPLETE_COMMIT);
        }
    }

    private static Map<String, Object> client(EmbeddedBroker broker, Map<String, String> more) {
        Map<String, Object> settings = new HashMap<>(broker.clientProperties());
        settings.putAll(more);
        return settings;
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file :
                    files.filter(each -> !each.toString().endsWith(".tmp")).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    private static void dropLastBatch(Path partition) throws IOException {
        try (FileRecords log =
                FileRecords.open(partition.resolve("0".repeat(20) + ".log").toFile())) {
            log.truncateTo(Iterables.getLast(log.batches()).position());
        }
    }
}
