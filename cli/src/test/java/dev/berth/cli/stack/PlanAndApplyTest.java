package dev.berth.cli.stack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.command.Berth;
import dev.berth.cli.report.Console;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.summary.Steps;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanAndApplyTest {
    private static final String BEFORE = """
            machines:
              keep:
              grow: {constraints: mem=1G}
              swap: {image: old}
              drop:
            """;
    private static final String AFTER = """
            machines:
              keep:
              grow: {constraints: mem=2G}
              swap: {image: new}
              add: {labels: {tier: data}}
            """;

    private final Shell shell = TestFleet.shared().shell("sim");
    private final Folder folder;

    PlanAndApplyTest(@TempDir Path path) {
        folder = new Folder(path);
    }

    @Test
    void aPlanShowsWhatChangesAndWhyAndChangesNothing() {
        long revision = shell.berth("apply --format json", folder.shop(BEFORE))
                .exits(0)
                .summary()
                .revision();
        List<MachineView> before = shell.machines();

        Printed plan = shell.berth("plan", folder.shop(AFTER)).exits(0);

        assertThat(plan.out()).startsWith("""
                stack shop in model %s, at revision %d
                  ~ update machine grow (id 1)
                      constraints.mem: 1024M → 2048M
                  + create machine add
                      labels.tier: data
                  ± replace machine swap
                      image: old → new  (forces replacement)
                  - delete machine drop (id 3)
                1 to create, 1 to update, 1 to replace, 1 to delete, 1 unchanged
                """.formatted(shell.environment().get("BERTH_MODEL"), revision));
        assertThat(shell.machines()).isEqualTo(before);
    }

    @Test
    void colourIsForATerminalWithoutNoColorAndALabelCanForgeNeitherColourNorSteps() {
        Path file = folder.shop("machines: {db: {labels: {note: \"a\\e[2J\\n  - delete machine x\"}}}");

        assertThat(shell.onTerminal().berth("plan", file).exits(0).lines())
                .contains(
                        "\033[32m  + create machine db\033[0m",
                        "\033[32m      labels.note: a\uFFFD[2J\\n  - delete machine x\033[0m");
        assertThat(shell.onTerminal()
                        .with("NO_COLOR", "1")
                        .berth("plan", file)
                        .exits(0)
                        .out())
                .doesNotContain("\033");
        assertThat(shell.berth("plan", file).exits(0).out()).doesNotContain("\033");
    }

    @Test
    void manyLikeStepsAreFoldedAcrossPagesAndNoNameIsLost() {
        Path many = folder.shop(
                "{machines: {m1: , m2: , m3: , m5: , db: }, applications: {web: {num_units: 1200, to: [new]}}}");

        assertThat(shell.berth("apply", many).exits(0).lines())
                .containsSubsequence(
                        "  + created 5 machines: db, m1 … m3, m5",
                        "  + created 1200 units: web/0 … web/1199",
                        "1206 created");
        assertThat(shell.berth("destroy-stack shop").exits(0).lines())
                .contains("  - deleted 1200 units: web/0 … web/1199");
        assertThat(shell.machines()).isEmpty();
    }

    @Test
    void withNobodyToAskAnApplyThatDestroysIsRefusedShowingThoseSteps() {
        shell.berth("deploy", folder.shop(BEFORE)).exits(0);
        List<MachineView> before = shell.machines();

        for (Printed refused : List.of(
                shell.berth("apply", folder.shop(AFTER)),
                shell.onTerminal().withInput("y\n").berth("apply --no-prompt", folder.shop(AFTER)))) {
            assertThat(refused.exits(1).out())
                    .contains(
                            "± replace machine swap",
                            "- delete machine drop",
                            "[destroy-not-allowed]",
                            "--allow-destroy")
                    .doesNotContain("grow");
        }

        assertThat(shell.machines()).isEqualTo(before);
        assertThat(shell.berth("apply --allow-destroy", folder.shop(AFTER))
                        .exits(0)
                        .lines())
                .contains("1 created, 1 updated, 1 replaced, 1 deleted, 1 unchanged");
    }

    @Test
    void aTerminalIsAskedOnlyBeforeSomethingIsDestroyed() {
        Shell terminal = shell.onTerminal();
        assertThat(terminal.berth("apply", folder.shop(BEFORE)).exits(0).err()).doesNotContain("Continue?");
        List<MachineView> before = shell.machines();

        assertThat(terminal.withInput("\n")
                        .berth("apply", folder.shop(AFTER))
                        .exits(1)
                        .err())
                .containsSubsequence("- delete machine drop", "This destroys 2 resources. Continue? [y/N]");
        terminal.withInput("no\n").berth("destroy-stack shop").exits(1);
        assertThat(shell.machines()).isEqualTo(before);

        assertThat(terminal.withInput("y\n")
                        .berth("apply --format json", folder.shop(AFTER))
                        .exits(0)
                        .summary()
                        .steps())
                .isEqualTo(new Steps(1, 1, 1, 1, 1));
        terminal.withInput("yes\n").berth("destroy-stack shop").exits(0);
        assertThat(shell.machines()).isEmpty();
    }

    @Test
    void aYesCoversOnlyThePlanThatWasShown() {
        shell.berth("apply", folder.shop("applications: {web: {num_units: 1}}")).exits(0);
        InputStream slowToAnswer = new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                shell.berth("scale web 3").exits(0);
                return super.read(into, offset, length);
            }
        };
        StringWriter shown = new StringWriter();
        Console console = new Console(slowToAnswer, new PrintWriter(shown), new PrintWriter(shown), true, false);

        int status = new Berth(shell.environment(), console)
                .execute("apply", folder.shop("machines: {}").toString());

        assertThat(shown.toString()).contains("[stale-revision]");
        assertThat(status).isEqualTo(1);
        assertThat(shell.machines()).hasSize(3);
    }

    @Test
    void ifRevisionTakesThePlansRevisionOnce() {
        long revision = shell.berth("plan --format json", folder.shop(BEFORE))
                .exits(0)
                .summary()
                .revision();

        shell.berth("apply --if-revision " + revision, folder.shop(BEFORE)).exits(0);

        assertThat(shell.berth("apply --allow-destroy --if-revision " + revision, folder.shop(AFTER))
                        .exits(1)
                        .out())
                .contains("[stale-revision]");
    }

    @Test
    void everyFaultIsShownAtItsPlaceInItsOwnFile() {
        Path bundle = folder.shop("machines:\n  0:\n  \"0\":\napplications:\n  web: {num_units: 1}\n");
        Path overlay = folder.write("prod.yaml", "applications:\n  web:\n    num_unit: 3\n");

        Printed refused = shell.berth("apply", bundle, "--overlay", overlay).exits(1);

        assertThat(refused.lines().get(0))
                .startsWith(bundle + ":3:3: ")
                .contains(bundle + ":2:3")
                .endsWith("[duplicate-urn]");
        assertThat(refused.out()).containsSubsequence("\n" + overlay + ":3:5: ", "num_units", "nothing was changed");
        assertThat(shell.machines()).isEmpty();
    }

    @Test
    void anEmptyOverlayIsRefusedSoThatAFailedExportDeletesNothing() {
        Path bundle = folder.shop("machines: {db: }");
        Path empty = folder.write("empty.yaml", "\n");

        assertThat(shell.berth("plan", bundle, "--overlay", empty).exits(1).out())
                .startsWith(empty + ":1:1: the overlay is empty");
        assertThat(shell.berth("plan", bundle, "--overlay", folder.write("none.yaml", "{}"))
                        .exits(0)
                        .lines())
                .contains("1 to create");
    }

    @Test
    void runTakesABundleAndTheSecondTimeSaysNoChanges() {
        Path example = Launcher.CHECKOUT.resolve("examples/shop.yaml");
        Path overlay = example.resolveSibling("shop-large.yaml");

        assertThat(shell.berth("run", example).exits(0).lines()).contains("7 created");
        assertThat(shell.berth("run", example).exits(0).lines()).contains("no changes");
        assertThat(shell.berth("run", example, "--overlay", overlay).exits(0).lines())
                .contains("7 created, 4 updated, 3 unchanged");
        assertThat(shell.berth("run --ttl 1h", example).exits(2).err()).contains("is a bundle");
        assertThat(shell.berth("run --stack shop", example.resolveSibling("machines.yaml"))
                        .exits(2)
                        .err())
                .contains("need a bundle");
    }

    @Test
    void aStackIsNamedForItsFileOrElseByStack() {
        assertThat(shell.berth("plan --format json", folder.write("_my shop (v1.2).yml", BEFORE))
                        .exits(0)
                        .summary()
                        .stack())
                .isEqualTo("my-shop-v1.2-");
        assertThat(shell.withInput(BEFORE).berth("apply -").exits(2).err()).contains("--stack");
        assertThat(shell.withInput(BEFORE)
                        .berth("apply - --stack piped --format json")
                        .exits(0)
                        .summary()
                        .stack())
                .isEqualTo("piped");
        assertThat(shell.berth("destroy-stack other").exits(1).out()).contains("[stack-not-found]");
    }

    @Test
    void aConflictNamesTheOwnerThatStatusShowsUntilItIsForced() {
        Path file = folder.shop("applications: {web: {num_units: 2, constraints: mem=1G}}");
        shell.berth("apply --manager release", file).exits(0);
        shell.berth("scale web 4 --manager autoscaler").exits(0);

        assertThat(shell.berth("status").exits(0).lines())
                .containsSequence("   autoscaler owns num_units", "   release owns constraints.mem");
        assertThat(shell.berth("apply --manager release --allow-destroy", file)
                        .exits(1)
                        .lines()
                        .get(0))
                .matches(
                        "Apply failed with 1 conflict: conflict with \"autoscaler\" using scale at \\S+Z: .applications.web.num_units");

        shell.berth("apply --manager release --allow-destroy --force-conflicts", file)
                .exits(0);
        assertThat(shell.machines()).hasSize(2);
        assertThat(shell.berth("status").exits(0).out()).contains("release").doesNotContain("autoscaler");
    }

    @Test
    void failedStepsAreNamedWithTheirCause() {
        Printed failed =
                TestFleet.shared().shell("stuck").berth("apply --request-timeout 1s", folder.shop("machines: {db: }"));

        assertThat(failed.exits(1).out())
                .containsSubsequence("! failed to create machine db", "failed to apply 1 resource", "[timeout]");
    }
}
