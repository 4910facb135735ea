package dev.berth.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Printed;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.Steps;
import dev.berth.worker.provider.BackEnds;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stacks on real LXD and Docker, checked with their own clients. */
class RealStackTest {
    private static final String APPLY = "apply --allow-destroy --timeout 3m --format json";
    private static final String DESTROY = "destroy-stack shop --timeout 3m";

    private static TestFleet fleet;
    private final Folder folder;

    RealStackTest(@TempDir Path path) {
        folder = new Folder(path);
    }

    @BeforeAll
    static void start() {
        fleet = TestFleet.start("""
                providers:
                  lab: {type: lxd, endpoint: '%s', images: {default: busybox}}
                  engine: {type: docker, endpoint: '%s', images: {default: 'local/busybox:1'}}
                """.formatted(BackEnds.lxdSocket(), BackEnds.dockerHost()));
    }

    @AfterAll
    static void stop() {
        if (fleet != null) {
            fleet.close();
        }
    }

    @Test
    void oneApplyTakesAllFiveStepsAndLxdThenMatchesTheFile() {
        Shell shell = fleet.shell("lab");
        Map<String, String> before = instances(shell.berth(APPLY, folder.shop("""
                machines:
                  keep: {labels: {role: keep}}
                  grow: {labels: {role: small}, constraints: mem=64M}
                  swap: {labels: {role: swap}, user-data: old}
                  drop: {labels: {role: drop}}
                """)));
        String process = lxdProcess(before.get("grow"));

        Printed applied = shell.berth(APPLY, folder.shop("""
                machines:
                  keep: {labels: {role: keep}}
                  grow: {labels: {role: large}, constraints: mem=128M}
                  swap: {labels: {role: swap}, user-data: new}
                  add: {labels: {role: add}}
                """));

        Map<String, String> after = instances(applied);
        assertThat(applied.summary().steps()).isEqualTo(new Steps(1, 1, 1, 1, 1));
        assertThat(lxdRows(before.get("keep")))
                .containsExactlyInAnyOrder(
                        before.get("keep") + ",RUNNING,keep,,",
                        before.get("grow") + ",RUNNING,large,128MiB,",
                        after.get("swap") + ",RUNNING,swap,,new",
                        after.get("add") + ",RUNNING,add,,");
        assertThat(after.get("swap")).isNotEqualTo(before.get("swap"));
        assertThat(lxdProcess(before.get("grow"))).as("it was not restarted").isEqualTo(process);

        shell.berth(DESTROY).exits(0);
        assertThat(lxdRows(before.get("keep"))).isEmpty();
    }

    @Test
    void refreshShowsWhatWasDoneBehindBerthsBackAndTheNextApplyRepairsIt() {
        Shell shell = fleet.shell("lab");
        Path file = folder.shop("machines: {gone: , stopped: , resized: {constraints: mem=64M}}");
        Map<String, String> made = instances(shell.berth(APPLY, file));
        BackEnds.lxc("delete", "--force", made.get("gone"));
        BackEnds.lxc("stop", "--force", made.get("stopped"));
        BackEnds.lxc("config", "set", made.get("resized"), "limits.memory=96MiB");

        assertThat(shell.berth("refresh shop --timeout 3m").exits(0).out())
                .containsPattern(
                        "! machine 0.*: missing\n.*! machine 1.*: stopped\n.*! machine 2.*: constraints.mem\n3 of 3 machines drifted");
        assertThat(lxdRows(made.get("gone")))
                .containsExactly(made.get("stopped") + ",STOPPED,,,", made.get("resized") + ",RUNNING,,96MiB,");

        Map<String, String> repaired = instances(shell.berth(APPLY, file));

        assertThat(lxdRows(made.get("gone")))
                .containsExactlyInAnyOrder(
                        repaired.get("gone") + ",RUNNING,,,",
                        made.get("stopped") + ",RUNNING,,,",
                        made.get("resized") + ",RUNNING,,64MiB,");
        assertThat(shell.berth("refresh --timeout 3m").exits(0).lines()).contains("no drift in 3 machines");
        shell.berth(DESTROY).exits(0);
    }

    @Test
    void anImportedContainerBecomesTheStacksToDestroyAndALookedUpOneDoesNot() {
        Shell shell = fleet.shell("lab");
        String handMade = "by-hand-" + UUID.randomUUID();
        BackEnds.lxc("launch", "busybox", handMade);
        shell.berth("add-machine --label role=shared --timeout 3m").exits(0);
        String shared = shell.machines().get(0).instanceId();
        Path file = folder.shop("""
                machines: {old: {import: %s}, shared: {lookup: {labels: {role: shared}}}}
                applications: {web: {num_units: 2, to: [old, shared]}}
                """.formatted(handMade));

        assertThat(instances(shell.berth(APPLY, file)))
                .containsEntry("web/0", handMade)
                .containsEntry("web/1", shared);
        shell.berth(DESTROY).exits(0);

        assertThat(BackEnds.lxc("list", handMade, "-fcsv")).isEmpty();
        assertThat(lxdRows(shared)).containsExactly(shared + ",RUNNING,shared,,");
        shell.berth("remove-machine 0 --timeout 3m").exits(0);
    }

    @Test
    void dockerResizesAUnitInPlaceAndReplacesItForALabel() {
        Shell shell = fleet.shell("engine");
        String bundle = "applications: {web: {num_units: 1, constraints: mem=%s, labels: {tier: %s}}}";
        String first = instances(shell.berth(APPLY, folder.shop(bundle.formatted("64M", "a"))))
                .get("web/0");
        String process = BackEnds.docker("inspect", "-f", "{{.State.Pid}}", first);

        shell.berth("apply --timeout 3m", folder.shop(bundle.formatted("128M", "a")))
                .exits(0);
        assertThat(BackEnds.docker("inspect", "-f", "{{.State.Pid}} {{.HostConfig.Memory}}", first))
                .isEqualTo(process + " " + (128 << 20));

        Path relabelled = folder.shop(bundle.formatted("128M", "b"));
        assertThat(shell.berth("plan", relabelled).exits(0).out()).contains("labels.tier: a → b  (forces replacement)");
        String second = instances(shell.berth(APPLY, relabelled)).get("web/0");
        String[] list = {"ps", "-a", "--filter", "name=" + stem(first), "--format", "{{.Names}} {{.Label \"tier\"}}"};
        assertThat(BackEnds.docker(list)).isEqualTo(second + " b");

        shell.berth(DESTROY).exits(0);
        assertThat(BackEnds.docker(list)).isEmpty();
    }

    /** By the resource's name. */
    private static Map<String, String> instances(Printed applied) {
        return applied.exits(0).summary().items().stream()
                .filter(item -> item.instanceId() != null)
                .collect(Collectors.toMap(item -> item.urn().replaceFirst(".*:", ""), Item::instanceId));
    }

    /** Of every container in the model that has this one. */
    private static List<String> lxdRows(String instance) {
        return BackEnds.lxc("list", stem(instance), "-fcsv", "-cns,user.role,limits.memory,cloud-init.user-data")
                .lines()
                .toList();
    }

    private static String lxdProcess(String instance) {
        return BackEnds.lxc("list", "name=" + instance, "-fcsv", "-cp");
    }

    private static String stem(String instance) {
        return instance.replaceFirst("\\d+$", "");
    }
}
