package dev.berth.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.gateway.TestGateway.Answer;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.TestKafka;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class KafkaOutageTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private EmbeddedBroker broker;

    @Test
    void whileKafkaIsDownNewRequestsGet503AndAcceptedOnesResumeWhenItIsBack() throws IOException {
        int port = Launcher.freePort();
        try (DataFolder.Hold folder = new DataFolder(TestKafka.scratchFolder("outage")).hold("test")) {
            broker = EmbeddedBroker.start(folder, port);
            try (TwoGatewayFleet fleet = new TwoGatewayFleet(broker.clientProperties())) {
                TestGateway gateway = fleet.gateway(0);
                fleet.succeed("'model':'prod','op':'add-model','provider':'slow'");
                assertThat(gateway.post("/v1/requests", HttpApiTest.request("before"))
                                .status())
                        .isEqualTo(202);

                broker.close();

                Answer refused = gateway.post("/v1/requests", HttpApiTest.request("during"));
                assertThat(refused.status()).isEqualTo(503);
                assertThat(refused.header("retry-after")).isEqualTo("1");
                await().atMost(PATIENCE).until(() -> gateway.get("/readyz").status() == 503);
                assertThat(gateway.get("/healthz").status()).isEqualTo(200);
                assertThat(gateway.get("/v1/models/prod/machines").status()).isEqualTo(503);

                broker = EmbeddedBroker.start(folder, port);

                await().atMost(PATIENCE)
                        .until(() -> state(fleet.gateway(1).get("/v1/models/prod/requests/before?wait=5s"))
                                .equals("succeeded"));
                await().atMost(PATIENCE)
                        .until(() -> state(gateway.post("/v1/requests?wait=5s", HttpApiTest.request("during")))
                                .equals("succeeded"));
                assertThat(fleet.running("prod")).isEqualTo(4);
            } finally {
                broker.close();
            }
        }
    }

    private static String state(Answer answer) {
        return answer.json().path("state").asText();
    }
}
