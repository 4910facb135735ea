package dev.berth.cli.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Shell;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.testcontainers.kafka.KafkaContainer;
import org.testcontainers.utility.DockerImageName;

class SeparateRolesIT {
    private static final int MODELS = 8;

    private final Launcher launcher = new Launcher();

    @AfterEach
    void killWhatIsLeft() {
        launcher.close();
    }

    @Test
    void aGatewayAndTwoWorkersShareAKafkaAndOneWorkerTakesOverFromTheOther() throws IOException {
        DockerImageName image = DockerImageName.parse(BackEnds.variable("BERTH_TEST_KAFKA_IMAGE"))
                .asCompatibleSubstituteFor("apache/kafka");
        try (KafkaContainer kafka = new KafkaContainer(image).withImagePullPolicy(name -> false)) {
            kafka.start();
            Path config = configuration("kafka: {bootstrap.servers: '" + kafka.getBootstrapServers() + "'}");
            int[] ports = {Launcher.freePort(), Launcher.freePort(), Launcher.freePort()};
            Launcher.Running gateway = launcher.start("gateway --port " + ports[0] + " --config", config);
            Launcher.Running first = launcher.start("worker --port " + ports[1] + " --config", config);
            Launcher.Running second = launcher.start("worker --port " + ports[2] + " --config", config);
            gateway.ready(ports[0]);
            first.ready(ports[1]);
            second.ready(ports[2]);
            Shell shell = launcher.shell().with("BERTH_URL", "http://127.0.0.1:" + ports[0]);

            shell.withInput(forEachModel("\"op\": \"add-model\""))
                    .berth("submit - --timeout 2m")
                    .exits(0);
            Shell adding = shell.withInput(forEachModel("\"op\": \"add-machines\", \"machines\": [{\"count\": 25}]"));
            adding.berth("submit - --id before --timeout 2m").exits(0);
            first.terminate().exits(0);
            adding.berth("submit - --id before --timeout 2m").exits(0);
            adding.berth("submit - --id after --timeout 2m").exits(0);

            for (int model = 0; model < MODELS; model++) {
                assertThat(shell.with("BERTH_MODEL", "m" + model).machines())
                        .hasSize(50)
                        .allMatch(machine -> machine.state() == MachineState.RUNNING);
            }
            second.terminate().exits(0);
            gateway.terminate().exits(0);
        }
    }

    @Test
    void theBrokerAloneServesRolesThatReadItsPropertiesFile() throws IOException {
        Launcher.Running broker = launcher.start("broker --kafka-port 0");
        await().atMost(Duration.ofMinutes(1)).until(() -> broker.printed().err().contains("is ready"));
        Path config = configuration("kafka-properties: berth/kafka.properties");
        int port = Launcher.freePort();
        launcher.start("worker --port 0 --config", config);
        launcher.start("gateway --port " + port + " --config", config).ready(port);

        launcher.shell()
                .berth("add-model prod --timeout 1m --url http://127.0.0.1:" + port)
                .exits(0);

        assertThat(launcher.shell().berth("status").exits(1).err()).contains("in use by berth broker");
        broker.terminate().exits(0);
    }

    private Path configuration(String kafka) throws IOException {
        launcher.set("BERTH_TOKEN", "test-token");
        return Files.writeString(
                launcher.home().resolve("berth.yaml"),
                kafka + "\ntopics: {partitions: 4}\nproviders: {toy: {type: sim}}");
    }

    private static String forEachModel(String fields) {
        return IntStream.range(0, MODELS)
                .mapToObj(model -> "{\"model\": \"m" + model + "\", " + fields + "}\n")
                .collect(Collectors.joining());
    }
}
