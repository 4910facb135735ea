package dev.berth.cli.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.BackEnds;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class KafkaExampleTest {
    @Test
    void theExampleMakesThreeMachinesOnceHoweverOftenItRuns() {
        BackEnds.program("kcat");
        BackEnds.program("jq");
        Path properties = TestFleet.shared().dataFolder().resolve(EmbeddedBroker.CLIENT_FILE);
        try (Launcher launcher = new Launcher()) {
            Supplier<Summary> example = () -> Json.read(
                    launcher.program("bash", "examples/kafka/provision.sh", properties)
                            .end()
                            .exits(0)
                            .out()
                            .getBytes(UTF_8),
                    Summary.class);

            Summary first = example.get();
            Summary second = example.get();

            assertThat(first.counts()).isEqualTo(new Counts(3, 3, 0, 0));
            assertThat(first.replayed()).isFalse();
            assertThat(second.items()).isEqualTo(first.items());
            assertThat(second.replayed()).isTrue();
        }
    }
}
