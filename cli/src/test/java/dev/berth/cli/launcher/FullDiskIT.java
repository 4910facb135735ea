package dev.berth.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.Endpoint;
import dev.berth.cli.client.UnreachableException;
import dev.berth.cli.testing.Launcher;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.summary.Counts;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FullDiskIT {
    private final Launcher launcher = new Launcher();
    private final Path disk = launcher.home().resolve("disk");
    private final int port = Launcher.freePort();

    @AfterEach
    void killWhatIsLeft() {
        launcher.close();
    }

    @Test
    void aFullDiskStopsStandaloneWithTheCauseAndLosesNothingThatWasAccepted() throws IOException {
        long namespace = mountSmallDisk();
        launcher.set("BERTH_TOKEN", "test-token");
        BerthClient client = new BerthClient(Endpoint.of(URI.create("http://127.0.0.1:" + port), "test-token")
                .withPatience(Duration.ZERO));
        Launcher.Running standalone = standalone(namespace).ready(port);
        Path ballast = Path.of("/proc/" + namespace + "/root" + disk, "ballast");
        Files.write(ballast, new byte[(int) ballast.getParent().toFile().getUsableSpace() - (1 << 20)]);

        List<String> accepted = sendUntilRefused(client);

        assertThat(accepted).isNotEmpty();
        assertThat(standalone.end().exits(1).err().lines().reduce((earlier, later) -> later))
                .get(STRING)
                .contains("the disk that holds " + disk, "is full");

        Files.delete(ballast);
        standalone(namespace).ready(port);

        for (String id : accepted) {
            assertThat(client.await("default", id, Deadline.after(Duration.ofMinutes(1)))
                            .counts())
                    .as(id)
                    .isEqualTo(new Counts(20, 20, 0, 0));
        }
        assertThat(client.machines("default", dev.berth.cli.client.MachineFilter.ALL)
                        .filter(machine -> accepted.contains(machine.request())))
                .hasSize(20 * accepted.size());
    }

    /** Returns the process whose mount namespace has it. */
    private long mountSmallDisk() throws IOException {
        BackEnds.program("unshare");
        Launcher.Running holder = launcher.program(
                "unshare",
                "--mount sh -c",
                "mount -t tmpfs -o size=96m tmpfs \"$0\" && echo mounted && exec sleep 300",
                Files.createDirectory(disk));
        await().until(() ->
                !holder.process().isAlive() || holder.printed().out().contains("mounted"));
        if (!holder.process().isAlive()) {
            BackEnds.missing(
                    "a file system cannot be mounted: " + holder.printed().err());
        }
        return holder.process().pid();
    }

    private Launcher.Running standalone(long namespace) {
        return launcher.program(
                "nsenter",
                "--mount --target " + namespace,
                Launcher.CHECKOUT.resolve("berth"),
                "standalone",
                "--kafka-port=0",
                "--port=" + port,
                "--data-dir=" + disk.resolve("data"));
    }

    private static List<String> sendUntilRefused(BerthClient client) {
        List<String> accepted = new ArrayList<>();
        assertThatThrownBy(() -> {
                    while (accepted.size() < 10_000) {
                        String json =
                                "{\"id\": \"r%d\", \"model\": \"default\", \"op\": \"add-machines\", \"machines\": [{\"count\": 20}]}";
                        accepted.add(client.send(Requests.read(
                                        json.formatted(accepted.size()).getBytes(UTF_8)))
                                .id());
                    }
                })
                .isInstanceOf(UnreachableException.class);
        return accepted;
    }
}
