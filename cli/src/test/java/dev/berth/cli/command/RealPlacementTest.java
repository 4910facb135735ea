package dev.berth.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Placement from the command line down to real back ends, checked with those back ends' own clients. */
class RealPlacementTest {
    @TempDir
    Path folder;

    @Test
    void containersRunInsideTheirLxdParentWhetherAskedForLaterOrInTheSameRequest() {
        String lab =
                "providers: {lab: {type: lxd, endpoint: '%s', profiles: [default, nesting], images: {default: busybox}}}";
        try (TestFleet fleet = TestFleet.start(lab.formatted(BackEnds.lxdSocket()))) {
            Shell shell = fleet.shell("lab");
            shell.berth("add-machine --image lxd-host --timeout 3m").exits(0);
            assertThat(shell.berth("add-machine lxd:0 -n 2 --timeout 3m")
                            .exits(0)
                            .lines())
                    .startsWith("created container 0/lxd/0", "created container 0/lxd/1");
            shell.withInput("{op: add-machines, machines: [{image: lxd-host}, {count: 2, placement: 'lxd:1'}]}")
                    .berth("submit - --timeout 3m")
                    .exits(0);

            List<MachineView> machines = shell.machines();
            List<MachineView> parents = machines.stream()
                    .filter(machine -> machine.parent() == null)
                    .toList();
            String stem = parents.get(0).instanceId().replaceFirst("0$", "");
            assertThat(BackEnds.lxc("list", stem, "-fcsv", "-cns").lines())
                    .hasSize(2)
                    .containsExactlyElementsOf(running(parents.stream()));
            for (MachineView parent : parents) {
                assertThat(BackEnds.lxc("exec", parent.instanceId(), "--", "lxc", "list", "-fcsv", "-cns")
                                .lines()
                                .filter(line -> line.startsWith("berth")))
                        .hasSize(2)
                        .containsExactlyElementsOf(running(
                                machines.stream().filter(machine -> parent.id().equals(machine.parent()))));
            }

            shell.berth("destroy-model --timeout 3m", shell.environment().get("BERTH_MODEL"))
                    .exits(0);
            assertThat(BackEnds.lxc("list", stem, "-fcsv")).isEmpty();
        }
    }

    @Test
    void withNoServerAndNoFileUnitsRunOnDockerAndDestroyingTheModelLeavesNothing() {
        Shell shell = Shell.in(folder);
        shell.with("DOCKER_HOST", BackEnds.dockerHost())
                .berth("add-unit web -n 5 --provider docker --image local/busybox:1 --timeout 2m")
                .exits(0);
        String instance = shell.berth(
                        "add-machine -m docker --image local/busybox:1 --disks 1 --format json --timeout 2m")
                .exits(0)
                .summary()
                .items()
                .get(0)
                .instanceId();
        String ours = "name=" + instance.replaceFirst("5$", "");
        assertThat(BackEnds.docker("ps", "-q", "--filter", ours).lines()).hasSize(6);
        assertThat(BackEnds.docker("volume", "ls", "-q", "--filter", ours).lines())
                .hasSize(1);

        shell.berth("destroy-model docker --timeout 2m").exits(0);

        assertThat(BackEnds.docker("ps", "-aq", "--filter", ours)).isEmpty();
        assertThat(BackEnds.docker("volume", "ls", "-q", "--filter", ours)).isEmpty();
    }

    @Test
    void aHostIsEnlistedGivenAContainerRemovedAndEnlistedAgainUntilItsKeyChanges() throws IOException {
        Path ssh = Path.of(BackEnds.variable("BERTH_TEST_SSH_DIR"));
        String port = Files.readString(ssh.resolve("port")).strip();
        Path knownHosts = Files.copy(ssh.resolve("known_hosts"), folder.resolve("known_hosts"));
        String configuration = """
                providers: {engine: {type: docker, endpoint: '%s', images: {default: 'local/busybox:1'}}}
                ssh: {key: %s, known-hosts: %s, allow: ['127.0.0.1:%s']}
                """.formatted(BackEnds.dockerHost(), ssh.resolve("client_key"), knownHosts, port);
        String enlist = "add-machine ssh:root@127.0.0.1:" + port + " --timeout 1m";
        try (TestFleet fleet = TestFleet.start(configuration)) {
            Shell shell = fleet.shell("engine");
            assertThat(shell.berth(enlist).exits(0).lines()).startsWith("created machine 0");
            String container = "name="
                    + shell.berth("add-machine docker:0 --format json --timeout 1m")
                            .exits(0)
                            .summary()
                            .items()
                            .get(0)
                            .instanceId();
            assertThat(BackEnds.docker("ps", "-q", "--filter", container).lines())
                    .hasSize(1);

            shell.berth("remove-machine 0 --force --timeout 1m").exits(0);
            assertThat(BackEnds.docker("ps", "-aq", "--filter", container)).isEmpty();
            assertThat(shell.berth(enlist).exits(0).lines()).startsWith("created machine 1");
            shell.berth("remove-machine 1 --timeout 1m").exits(0);

            Files.writeString(
                    knownHosts, "[127.0.0.1]:" + port + " " + Files.readString(ssh.resolve("client_key.pub")));
            assertThat(shell.berth(enlist).exits(1).out()).contains("SHA256:");
        }
    }

    private static List<String> running(Stream<MachineView> machines) {
        return machines.map(machine -> machine.instanceId() + ",RUNNING").toList();
    }
}
