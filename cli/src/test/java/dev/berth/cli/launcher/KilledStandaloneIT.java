package dev.berth.cli.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.testing.Launcher;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.Summary;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class KilledStandaloneIT {
    private static final String REQUEST = "add-machine -n 40 --id forty --format json";

    @Test
    void fortyLxdContainersAreMadeExactlyOnceThoughStandaloneIsKilledThreeTimes() throws IOException {
        String endpoint = BackEnds.lxdSocket();
        try (Launcher launcher = new Launcher()) {
            Path config = Files.writeString(
                    launcher.home().resolve("berth.yaml"),
                    "providers: {lab: {type: lxd, endpoint: '%s', images: {default: busybox}, concurrency: 2}}"
                            .formatted(endpoint));
            Set<String> others =
                    containers("ns").stream().map(row -> row.split(",", -1)[0]).collect(Collectors.toSet());
            Supplier<List<String>> ours = () -> containers("ns").stream()
                    .filter(row -> !others.contains(row.split(",", -1)[0]))
                    .toList();
            int port = Launcher.freePort();
            Launcher.Running standalone = launcher.standalone(port, "--config", config);
            Launcher.Running client = launcher.start(REQUEST);

            for (int kill = 0; kill < 3; kill++) {
                int before = ours.get().size();
                await().atMost(Duration.ofMinutes(2))
                        .pollInterval(Duration.ofMillis(20))
                        .until(() -> ours.get().size() >= before + 3);
                standalone.kill();
                assertThat(ours.get()).as("killed on the way").hasSizeLessThan(40);
                standalone = launcher.standalone(port);
            }

            Summary summary = client.end().exits(0).summary();
            List<String> expected = summary.items().stream()
                    .map(item -> item.instanceId() + ",RUNNING")
                    .toList();
            assertThat(summary.counts()).isEqualTo(new Counts(40, 40, 0, 0));
            assertThat(ours.get()).hasSize(40).containsExactlyInAnyOrderElementsOf(expected);

            assertThat(launcher.berth(REQUEST).exits(0).summary().items()).isEqualTo(summary.items());
            assertThat(ours.get()).containsExactlyInAnyOrderElementsOf(expected);

            launcher.berth("remove-machine --request forty").exits(0);
            assertThat(ours.get()).isEmpty();
        }
    }

    private static List<String> containers(String columns) {
        return BackEnds.lxc("list", "--format", "csv", "--columns", columns)
                .lines()
                .toList();
    }
}
