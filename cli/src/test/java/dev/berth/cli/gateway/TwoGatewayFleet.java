package dev.berth.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.config.ConfigurationFile;
import dev.berth.cli.fleet.Parts;
import dev.berth.cli.fleet.Roles;
import dev.berth.cli.fleet.TopicSetup;
import dev.berth.cli.testing.TestKafka;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.ModelStatus;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real worker on the sim provider, and two gateways. */
final class TwoGatewayFleet implements AutoCloseable {
    private final Parts parts = new Parts();
    private final List<TestGateway> gateways;

    TwoGatewayFleet(Map<String, String> kafka) throws IOException {
        Path folder = TestKafka.scratchFolder("fleet");
        Path file = Files.writeString(folder.resolve("berth.yaml"), """
                topics: {prefix: %s, partitions: 2}
                providers:
                  quick: {type: sim}
                  slow: {type: sim, latency: 2s}
                """.formatted(TestKafka.newPrefix()));
        ConfigurationFile config = ConfigurationFile.read(file, ConfigurationFile.Role.WORKER, Map.of());
        var providers = config.values().providers();
        TopicSetup.prepare(kafka, config.values().topics(), providers.keySet());
        parts.add(new Roles(new Roles.Ground(config, kafka, folder, true), parts)
                .startWorker(providers, providers.keySet()));
        gateways = Stream.of("one", "two")
                .map(name -> parts.add(new TestGateway(
                        TestGateway.settings(kafka, config.values().topics().names(), folder.resolve(name), null))))
                .toList();
    }

    TestGateway gateway(int number) {
        return gateways.get(number % gateways.size());
    }

    /** Sends a request with these fields, which must succeed. */
    Summary succeed(String fields) {
        Summary summary =
                gateway(0).post("/v1/requests?wait=60s", "{" + fields + "}").as(Summary.class);
        assertThat(summary.state()).as("%s", summary).isEqualTo(RequestState.SUCCEEDED);
        return summary;
    }

    long running(String model) {
        return gateway(1)
                .get("/v1/models/" + model)
                .as(ModelStatus.class)
                .machines()
                .get(MachineState.RUNNING);
    }

    @Override
    public void close() {
        parts.close();
        assertThat(parts.fatal()).isNotDone();
    }
}
