package dev.berth.cli.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.TestKafka;
import dev.berth.schemas.topic.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

class FatalErrorIT {
    @Test
    void aWorkerWhoseTopicIsDeletedAndAGatewayWhoseViewCannotOpenExitWithTheCause() throws Exception {
        Topics topics = TestKafka.newTopics(1, "toy");
        try (Launcher launcher = new Launcher();
                Admin admin = Admin.create(new HashMap<String, Object>(TestKafka.properties()))) {
            launcher.set("BERTH_TOKEN", "test-token");
            Path config = Files.writeString(
                    launcher.home().resolve("berth.yaml"), """
                    kafka-properties: %s
                    kafka: {metadata.max.age.ms: 500}
                    topics: {prefix: %s}
                    providers: {toy: {type: sim}}
                    """.formatted(TestKafka.propertiesFile(), topics.prefix()));
            Path view = Files.createFile(Files.createDirectories(launcher.home().resolve("berth/gateway-0/gateway"))
                    .resolve("view"));
            int port = Launcher.freePort();
            Launcher.Running gateway = launcher.start("gateway --port 0 --config", config);
            Launcher.Running worker = launcher.start("worker --port " + port + " --config", config)
                    .ready(port);

            admin.deleteTopics(List.of(topics.requests())).all().get();

            assertThat(worker.end().exits(1).err()).contains("worker has stopped", "source topics");
            assertThat(gateway.end().exits(1).err()).contains("gateway has stopped", view.toString());
        }
    }
}
