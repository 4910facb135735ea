package dev.berth.cli.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.report.Status;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import dev.berth.schemas.summary.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The launcher, and the commands that need no server, as real processes. */
class LauncherIT {
    private final Launcher launcher = new Launcher();

    @AfterEach
    void killWhatIsLeft() {
        launcher.close();
    }

    @Test
    void theReadmesJobRunsQuietlyAndASecondRunCreatesNothing() throws IOException {
        Printed first = launcher.berth("run examples/machines.yaml").exits(0);
        Printed second = launcher.berth("run examples/machines.yaml").exits(0);

        assertThat(first.lines())
                .startsWith("created machine 0", "created machine 1", "created machine 2", "created machine 3");
        assertThat(first.out()).contains("simulated");
        assertThat(first.err()).isEmpty();
        assertThat(second.out()).isEqualTo(first.out());
        assertThat(second.err()).hasLineCount(1).contains("earlier result", "--id");
        assertThat(launcher.berth("status --format json")
                        .exits(0)
                        .json(Status.class)
                        .machines())
                .hasSize(4);
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(launcher.home().resolve("berth"))))
                .isEqualTo("rwx------");
    }

    @Test
    void theLauncherWorksThroughALinkAndPassesOptionsToTheJvm() throws IOException {
        Path link = Files.createSymbolicLink(
                launcher.home().resolve("link"), launcher.home().relativize(Launcher.CHECKOUT.resolve("berth")));
        launcher.set("BERTH_JAVA_OPTS", "-XX:+UseG1GC -XshowSettings:vm -Xmx200m");

        Printed printed = launcher.program(link, "--version").end().exits(0);

        assertThat(printed.out()).matches("berth \\d+\\.\\d+\\.\\d+\\s*");
        assertThat(printed.err()).contains("200.00M");
    }

    @Test
    void aCommandRunsUnderFlightRecorder() {
        Path recording = launcher.home().resolve("run.jfr");
        launcher.set("BERTH_JAVA_OPTS", "-XX:StartFlightRecording=filename=" + recording);
        launcher.berth("add-machine").exits(0);
        assertThat(recording).isNotEmptyFile();
    }

    @Test
    void commandsOnOneFolderAtOnceAllSucceedAndDoubleNothing() {
        List<Launcher.Running> racers = IntStream.range(0, 3)
                .mapToObj(each -> launcher.start("add-machine"))
                .toList();

        assertThat(racers)
                .extracting(racer -> racer.end().exits(0).lines().get(0))
                .containsExactlyInAnyOrder("created machine 0", "created machine 1", "created machine 2");
    }

    @Test
    void workThatOutlastsItsCommandGoesOnUnderTheRememberedConfiguration() throws IOException {
        Path config =
                Files.writeString(launcher.home().resolve("berth.yaml"), "providers: {toy: {type: sim, latency: 2s}}");
        launcher.berth("add-machine --id later --timeout 300ms --config", config)
                .exits(4);

        Summary summary =
                launcher.berth("request later --wait --format json").exits(0).summary();

        assertThat(summary.provider()).isEqualTo("toy");
    }

    @Test
    void commandsFindAStandaloneOnTheirFolderWithoutLoadingAServerThemselves() throws IOException {
        Launcher.Running standalone = launcher.standalone(Launcher.freePort());
        Path loaded = launcher.home().resolve("classes.log");

        assertThat(launcher.berth("standalone --port 0 --kafka-port 0").exits(1).err())
                .contains("in use by berth standalone (process "
                        + standalone.process().pid());
        launcher.set("LC_ALL", "C");
        launcher.set("BERTH_JAVA_OPTS", "-Xlog:class+load:file=" + loaded);
        launcher.program("bash", "-c", "./berth add-machine --ttl 1h --label $'city=Z\\xc3\\xbcrich'")
                .end()
                .exits(0);

        assertThat(Files.readString(loaded))
                .contains("BerthClient")
                .doesNotContain("org.apache.kafka", "io.vertx", "logback");
        assertThat(launcher.shell().machines().get(0).labels()).containsEntry("city", "Zürich");
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(launcher.home().resolve("berth/token"))))
                .isEqualTo("rw-------");
        assertThat(standalone.terminate().exits(0).err()).doesNotContain("ERROR", "WARN");
    }

    @Test
    void aKilledJobsLeasedMachinesGoWhenTheLeaseEndsThoughTheWorkerRestartedMeanwhile() {
        int port = Launcher.freePort();
        Launcher.Running standalone = launcher.standalone(port);
        launcher.set("LEASE", 9);
        Launcher.Running job = launcher.program("examples/batch/borrow.sh", "nightly 200 sleep 120");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> launcher.shell()
                        .berth("requests --state succeeded")
                        .out()
                        .contains("renew"));
        assertThat(launcher.shell().machines()).hasSize(200);

        List<ProcessHandle> children = job.process().descendants().toList();
        job.kill();
        children.forEach(ProcessHandle::destroyForcibly);
        standalone.kill();
        launcher.standalone(port);

        await().atMost(Duration.ofMinutes(1))
                .until(() -> launcher.shell().machines().isEmpty());

        Printed whole = launcher.program("examples/batch/borrow.sh", "morning 3 ./berth status --request morning")
                .end()
                .exits(0);
        assertThat(whole.out()).contains("3 machines: 3 running");
        assertThat(launcher.shell().machines()).isEmpty();
    }
}
