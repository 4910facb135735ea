package dev.berth.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.text.Json;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class SubmitTest {
    private static final String MACHINE = "{\"op\": \"add-machines\", \"machines\": [{}]}\n";
    private static final String ORPHANS =
            "{\"op\": \"add-machines\", \"machines\": [{\"count\": 5, \"placement\": \"lxd:99999\"}]}\n";

    private final Shell shell = TestFleet.shared().shell("sim");

    @Test
    void thousandsOfRequestsGetOneSummaryAndRunningThemAgainDoublesNothing() {
        Shell piped = shell.withInput(MACHINE.repeat(1500) + ORPHANS.repeat(40) + MACHINE.repeat(1500));

        Printed first = piped.berth("submit - --id night").exits(3);
        Printed second = piped.berth("submit - --id night").exits(3);

        assertThat(first.lines().get(0)).startsWith("3040 requests: 3000 succeeded, 40 failed");
        assertThat(first.lines())
                .containsSubsequence(
                        "3200 items: 3000 succeeded, 200 failed",
                        "  200 × machine 99999 not found [machine-not-found]",
                        "    in night-1501, night-1502, night-1503 and 37 more");
        assertThat(second.out()).isEqualTo(first.out());
        assertThat(second.err()).contains("ran before");
        assertThat(shell.machines()).hasSize(3000);
    }

    @Test
    void jsonOutputIsALineForEachRequestInTheFilesOrder() {
        shell.berth("add-machine -n 2 --id taken").exits(0);
        Printed printed = shell.withInput(MACHINE + MACHINE.replace("{\"op", "{\"id\": \"taken\", \"op") + ORPHANS)
                .berth("submit - --id job --format json")
                .exits(3);

        assertThat(printed.lines().stream().map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class)))
                .extracting(
                        line -> line.path("id").asText(),
                        line -> line.path(line.has("state") ? "state" : "code").asText())
                .containsExactly(tuple("job", "succeeded"), tuple("taken", "id-reused"), tuple("job-2", "failed"));
    }

    @Test
    void aFileThatFailedBeforeGivesTheCommandThatTriesItAgain() {
        Shell piped = shell.withInput(MACHINE.replace("{}", "{\"placement\": \"lxd:0\"}"));
        piped.berth("submit -").exits(1);
        shell.berth("add-machine").exits(0);

        String notes = piped.berth("submit -").exits(1).err().strip();

        assertThat(shell.berth(notes.substring(notes.lastIndexOf("retry ")))
                        .exits(0)
                        .lines())
                .anyMatch(line -> line.contains("0/lxd/0"));
    }

    @Test
    void aFaultInOneLineSendsNoneOfThem() {
        assertThat(shell.withInput(MACHINE + "{\"op\": \"add-machines\"}")
                        .berth("submit -")
                        .exits(2)
                        .err())
                .startsWith("standard input:2:1: error: machines needs");
        assertThat(shell.machines()).isEmpty();
    }

    @Test
    void aBatchThatOutlastsItsTimeoutIsResumedByRunningItAgain() {
        Shell slow = TestFleet.shared().shell("slow").withInput(MACHINE.repeat(20));
        assertThat(slow.berth("submit - --timeout 50ms").exits(4).err()).contains("run the same berth submit again");

        assertThat(slow.onTerminal().berth("submit -").exits(0).out()).startsWith("20 requests: 20 succeeded");
        assertThat(slow.machines()).hasSize(20);
    }

    @Test
    void theExampleBatchIsLeasedAndALeaseCanBeRenewed() {
        shell.berth("submit --id tests --ttl 10m", Launcher.CHECKOUT.resolve("examples/batch/shards.jsonl"))
                .exits(0);
        assertThat(shell.berth("renew tests-2 --ttl 2h").exits(0).out()).startsWith("renewed machine ");

        Instant inAnHour = Instant.now().plus(Duration.ofHours(1));
        assertThat(shell.machines())
                .hasSize(7)
                .allSatisfy(machine -> assertThat(machine.expiresAt().isAfter(inAnHour))
                        .isEqualTo(machine.request().equals("tests-2")));
    }

    @Test
    void theExampleWithMistakesCreatesTheRestAndGroupsThem() {
        assertThat(shell.berth("run", Launcher.CHECKOUT.resolve("examples/containers.yaml"))
                        .exits(3)
                        .out())
                .contains("508 items: 7 succeeded, 501 failed", "500 × machine 9 not found", "invalid-constraints");
    }
}
