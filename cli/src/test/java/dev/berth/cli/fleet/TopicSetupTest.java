package dev.berth.cli.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.config.TopicSettings;
import dev.berth.cli.testing.TestKafka;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.topic.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TopicSetupTest {
    private final Admin admin = Admin.create(new HashMap<String, Object>(TestKafka.properties()));
    private final String prefix = TestKafka.newPrefix();
    private final Topics topics = new Topics(prefix);

    @AfterEach
    void closeAdmin() {
        admin.close();
    }

    @Test
    void racingProcessesCreateEachTopicOnceWithItsRetention() throws Exception {
        CompletableFuture<Void> rival = CompletableFuture.runAsync(() -> prepare(2));
        prepare(2);
        rival.join();

        assertThat(partitions(topics.requests())).isEqualTo(2);
        assertThat(partitions(topics.actions("lab"))).isEqualTo(1);
        assertThat(partitions(topics.state())).isEqualTo(2);
        assertThat(setting(topics.state(), "cleanup.policy")).isEqualTo("compact");
        assertThat(Duration.ofMillis(Long.parseLong(setting(topics.requests(), "retention.ms"))))
                .isLessThan(Limits.ID_MEMORY);
        assertThat(setting(topics.results(), "cleanup.policy")).isEqualTo("compact");
        assertThat(setting(topics.results(), "delete.retention.ms")).isEqualTo("604800000");
        assertThat(setting(topics.results(), "min.compaction.lag.ms")).isEqualTo("3600000");
        assertThat(setting(topics.results(), "flush.messages")).isEqualTo("1");
    }

    @Test
    void aPartitionCountThatChangedInTheConfigurationIsRefused() {
        prepare(2);
        assertThatThrownBy(() -> prepare(3)).hasMessageContaining("has 2 partitions, but topics.partitions is 3");
    }

    @Test
    void aTopicThatWasGivenMorePartitionsIsRefused() throws Exception {
        prepare(1);
        admin.createPartitions(Map.of(topics.requests(), NewPartitions.increaseTo(2)))
                .all()
                .get();
        await().until(() -> partitions(topics.requests()) == 2);
        assertThatThrownBy(() -> prepare(null))
                .hasMessageContaining(topics.requests() + " has 2 partitions, but " + topics.outcomes() + " has 1");
    }

    @Test
    void aResultsTopicThatDeletesByAgeIsRefused() throws Exception {
        admin.createTopics(List.of(new NewTopic(topics.results(), 1, (short) 1)))
                .all()
                .get();
        await().until(() -> admin.listTopics().names().get().contains(topics.results()));
        assertThatThrownBy(() -> prepare(1)).hasMessageContaining("has cleanup.policy delete");
    }

    @Test
    void transactionProtocolsThatCanTearAreRefused() {
        assertThatThrownBy(() -> TopicSetup.checkTransactions(0, 0)).hasMessageContaining("older than 4.0");
        assertThatThrownBy(() -> TopicSetup.checkTransactions(2, 1)).hasMessageContaining("transaction.version 1");
    }

    @Test
    void theEmbeddedBrokerTurnsAwayAWrongPassword() {
        Map<String, String> wrong = new HashMap<>(TestKafka.properties());
        wrong.compute("sasl.jaas.config", (key, login) -> login.replace("password=\"", "password=\"x"));
        assertThatThrownBy(() -> TopicSetup.prepare(wrong, TopicSettings.DEFAULT, List.of()))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Authentication failed");
    }

    private void prepare(Integer partitions) {
        TopicSetup.prepare(TestKafka.properties(), new TopicSettings(prefix, partitions, null), List.of("lab"));
    }

    private int partitions(String topic) throws Exception {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions()
                .size();
    }

    private String setting(String topic, String key) throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return admin.describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get(key)
                .value();
    }
}
