package dev.berth.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import dev.berth.cli.testing.Shell;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types the manual's commands into bash, against one standalone on sim, and looks for the output that is shown. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ManualIT {
    /** Lines that build, start a server or need a real engine. Other tests do those things. */
    private static final Pattern ELSEWHERE = Pattern.compile(
            "(?m)^(\\$ )?(mvn |examples/autoscaling/run|\\./berth (standalone|.* (docker|lxd)( |$))).*\\n");

    private static final Launcher LAUNCHER = new Launcher();
    private static final int PORT = Launcher.freePort();
    private static Launcher.Running server;

    @BeforeAll
    static void serve() throws IOException {
        Path home = LAUNCHER.home();
        Path work = Files.createDirectory(home.resolve("work"));
        Files.createSymbolicLink(work.resolve("berth"), Launcher.CHECKOUT.resolve("berth"));
        Files.createSymbolicLink(work.resolve("examples"), Launcher.CHECKOUT.resolve("examples"));
        Files.writeString(work.resolve("shop.yaml"), "applications: {web: {num_units: 6}}");
        Files.setPosixFilePermissions(
                Files.writeString(work.resolve("run-tests.sh"), "#!/bin/sh\n"),
                PosixFilePermissions.fromString("rwx------"));
        Path config = Files.writeString(home.resolve("berth.yaml"), """
                triggers: {web-load: {model: default, application: web, max: 20}}
                tokens: {alerts: {secret: for-alerts, triggers: [web-load]}}
                """);
        LAUNCHER.set("BERTH_TOKEN", "for-all");
        LAUNCHER.set("ALERTS_TOKEN", "for-alerts");
        LAUNCHER.set("LEASE", 9);
        server = LAUNCHER.standalone(PORT, "--config", config, "--log-format", "json");
    }

    @AfterAll
    static void stop() {
        LAUNCHER.close();
    }

    @Order(1)
    @ParameterizedTest
    @CsvSource({
        "README.md, default, bash",
        "docs/concepts.md, concepts, bash",
        "docs/requests.md, requests, bash",
        "docs/batch-jobs.md, batch, bash",
        "docs/stacks.md, stacks, jq",
        "docs/http.md, default, curl",
        "docs/triggers.md, default, curl",
        "docs/kafka.md, default, kcat",
        "docs/operations/monitoring.md, default, bash"
    })
    void aPagesCommandsDoWhatItSays(String name, String model, String program) {
        BackEnds.program(program);
        Shell.in(LAUNCHER.home()).with("BERTH_TOKEN", "for-all").berth("add-model " + model);
        LAUNCHER.set("BERTH_MODEL", model);
        List<Page.Block> blocks = Page.named(name).shellBlocks();

        assertThat(blocks).isNotEmpty();
        for (Page.Block block : blocks) {
            String text = ELSEWHERE.matcher(block.text()).replaceAll("");
            if (block.language().equals("sh")) {
                bash(text).exits(0);
            } else {
                Splitter.onPattern("(?m)^\\$ ").omitEmptyStrings().split(text).forEach(ManualIT::replay);
            }
        }
    }

    @Order(2)
    @Test
    void everyLineOfTheJsonLogIsAnObjectAndARequestsLineHasItsId() {
        LAUNCHER.shell()
                .berth("add-machine -n 2 --id logged --label secret=hush -m default")
                .exits(0);
        await().until(() -> server.printed().err().contains("logged"));

        String log = server.terminate().exits(0).err();

        assertThat(log).doesNotContain("hush", "for-all");
        assertThat(log.lines().map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class)))
                .allSatisfy(line -> assertThat(line.path("level").asText()).isIn("DEBUG", "INFO"))
                .filteredOn(line -> line.path("request").asText().equals("logged"))
                .singleElement()
                .extracting(line -> List.of(
                        line.path("model").asText(),
                        line.path("state").asText(),
                        line.path("items").numberValue()))
                .isEqualTo(List.of("default", "succeeded", 2));
    }

    /** A command, then what it prints. One that shows nothing must succeed. */
    private static void replay(String transcript) {
        List<String> lines = withoutTimes(transcript).lines().toList();
        Printed printed = bash(lines.get(0));
        if (lines.size() == 1) {
            printed.exits(0);
        } else {
            assertThat(withoutTimes(printed.out() + printed.err()).lines())
                    .as(lines.get(0))
                    .containsAll(lines.subList(1, lines.size()));
        }
    }

    private static Printed bash(String commands) {
        String script =
                "cd \"$XDG_STATE_HOME/work\"; PATH=$PWD:$PATH; curl() { command curl -sS --fail-with-body \"$@\"; }\n"
                        + commands.replace(":8470", ":" + PORT).replace("/tmp/berth/", "\"$XDG_STATE_HOME\"/berth/");
        return LAUNCHER.program("bash", "-ec", script).end();
    }

    private static String withoutTimes(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", "TIME");
    }
}
