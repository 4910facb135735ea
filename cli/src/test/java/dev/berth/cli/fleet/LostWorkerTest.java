package dev.berth.cli.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.config.ConfigurationFile;
import dev.berth.cli.testing.TestKafka;
import dev.berth.schemas.topic.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class LostWorkerTest {
    private final Topics topics = TestKafka.newTopics(1, "toy");

    @Test
    void aLostWorkersTransactionIsAbortedLongBeforeItTimesOutAndNobodyElsesIs() throws Exception {
        String lost = topics.deciderGroup() + "-" + UUID.randomUUID() + "-1";
        String stranger = topics.deciderGroup() + "-of-another-fleet";
        Path folder = TestKafka.scratchFolder("lost");
        Path file = Files.writeString(
                folder.resolve("berth.yaml"),
                "topics: {prefix: " + topics.prefix() + "}\nproviders: {toy: {type: sim}}");
        ConfigurationFile config = ConfigurationFile.read(file, ConfigurationFile.Role.WORKER, Map.of());
        try (Parts parts = new Parts()) {
            Admin admin = parts.add(Admin.create(new HashMap<String, Object>(TestKafka.properties())));
            parts.add(inTransaction(lost));
            parts.add(inTransaction(stranger));

            parts.add(new Roles(new Roles.Ground(config, TestKafka.properties(), folder, false), parts)
                    .startWorker(config.values().providers(), Set.of()));

            await().atMost(Duration.ofMinutes(1)).until(() -> state(admin, lost) != TransactionState.ONGOING);
            assertThat(state(admin, stranger)).isEqualTo(TransactionState.ONGOING);

            // A running worker is told from a lost one by how Kafka Streams names its clients.
            String member = await().atMost(Duration.ofMinutes(1))
                    .until(
                            () -> admin.describeConsumerGroups(List.of(topics.deciderGroup()))
                                    .all()
                                    .get()
                                    .get(topics.deciderGroup())
                                    .members(),
                            members -> !members.isEmpty())
                    .iterator()
                    .next()
                    .clientId();
            String process = member.substring(0, lost.length() - 1);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> admin.listTransactions().all().get().stream()
                            .map(TransactionListing::transactionalId)
                            .anyMatch(id -> id.startsWith(process)));
        }
    }

    private KafkaProducer<byte[], byte[]> inTransaction(String id) throws Exception {
        Map<String, Object> properties = new HashMap<>(TestKafka.properties());
        properties.putAll(Map.of("transactional.id", id, "transaction.timeout.ms", 600_000));
        var producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topics.results(), new byte[1], new byte[1]))
                .get();
        return producer;
    }

    private static TransactionState state(Admin admin, String id) throws Exception {
        return admin.describeTransactions(List.of(id)).description(id).get().state();
    }
}
