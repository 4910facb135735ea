package dev.berth.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.cli.report.Status;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.summary.Steps;
import dev.berth.schemas.text.Json;
import dev.berth.worker.decider.OutsideData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Applies public Juju bundles, and the cases of Juju's own planner, on sim. */
class PublicBundlesTest {
    private final Folder folder;

    PublicBundlesTest(@TempDir Path path) {
        folder = new Folder(path);
    }

    @Test
    void publicBundlesGiveTheirCountsOrTheirError() throws IOException {
        JsonNode cases = OutsideData.json("bundles/expected.json");
        assertThat(cases).isNotEmpty();
        for (Map.Entry<String, JsonNode> each : cases.properties()) {
            List<Object> arguments = new ArrayList<>();
            for (String name : each.getKey().split(" \\+ ", -1)) {
                arguments.add((arguments.isEmpty() ? "" : "--overlay=")
                        + folder.write(name, OutsideData.text("bundles/" + name)));
            }
            applied(each.getValue(), arguments.toArray()).ifPresent(status -> {
                Map<Boolean, List<MachineView>> nested = status.machines().stream()
                        .collect(Collectors.partitioningBy(machine -> machine.parent() != null));
                JsonNode counts = Json.MAPPER.valueToTree(Map.of(
                        "machines", nested.get(false).size(),
                        "containers", nested.get(true).size(),
                        "units", machinesOfUnits(status).size(),
                        "applications", status.applications().size()));
                assertThat(counts).as(each.getKey()).isEqualTo(each.getValue());
            });
        }
    }

    @Test
    void unitsGetTheMachineIdsThatJujuGivesThem() throws IOException {
        JsonNode cases = OutsideData.json("vectors/bundle-plans.json");
        assertThat(cases).isNotEmpty();
        for (JsonNode each : cases) {
            String text = each.get("input").asText();
            applied(each, folder.shop(text))
                    .ifPresent(status ->
                            assertThat(machinesOfUnits(status)).as(text).isEqualTo(each.get("ok")));
        }
    }

    /** The model once the files have been applied twice; empty where the case expects an error, which is checked. */
    private static Optional<Status> applied(JsonNode expected, Object... files) {
        Shell shell = TestFleet.shared().shell("sim");
        if (expected.has("error")) {
            assertThat(shell.berth("apply", files).exits(1).out())
                    .containsPattern(":\\d+:\\d+: " + OutsideData.wordsOfError(expected));
            assertThat(shell.machines()).isEmpty();
            return Optional.empty();
        }
        Steps planned =
                shell.berth("plan --format json", files).exits(0).summary().steps();
        assertThat(shell.berth("apply --format json", files).exits(0).summary().steps())
                .isEqualTo(planned);
        assertThat(shell.berth("apply", files).exits(0).lines()).contains("no changes");
        return Optional.of(shell.berth("status --format json").exits(0).json(Status.class));
    }

    private static JsonNode machinesOfUnits(Status status) {
        ObjectNode units = Json.MAPPER.createObjectNode();
        status.applications().stream()
                .flatMap(application -> application.units().stream())
                .forEach(
                        unit -> units.put(unit.name().toString(), unit.machine().toString()));
        return units;
    }
}
