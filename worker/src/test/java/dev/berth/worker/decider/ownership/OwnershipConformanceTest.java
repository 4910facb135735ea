package dev.berth.worker.decider.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.worker.decider.OutsideData;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Replays scenarios that were recorded against kube-apiserver, comparing values, owners and messages at each step. */
class OwnershipConformanceTest {
    private static final Instant TIME = Instant.parse("2027-01-02T10:00:00Z");
    private static final Set<String> MAPS = Set.of(".spec", ".spec.labels", ".spec.constraints");

    private record State(Map<String, String> values, Map<String, Set<String>> owners, String message) {}

    /** Each step at which Berth differs on purpose, with what it has instead. Owners of a whole map are left out. */
    private static final Map<String, State> DIFFERENCES = Map.of(
            // The live unit count stays when its last owner drops it.
            "forced-field-dropped-is-not-restored 3",
            unownedCount("9"),
            "sole-owner-drops-field 2",
            unownedCount("3"),
            "co-owners-drop-field-in-turn 4",
            unownedCount("3"),
            "handover-units-too-early-loses-value 2",
            unownedCount("3"),
            // A map is never owned as a whole, so its last key can go.
            "apply-empty-map 3",
            new State(Map.of("series", "jammy"), Map.of("series", Set.of("deploy apply")), ""),
            // A manager never conflicts with itself.
            "same-manager-update-then-apply 3",
            new State(
                    Map.of("series", "jammy", "num_units", "3"),
                    Map.of("series", Set.of("deploy apply"), "num_units", Set.of("deploy apply")),
                    ""),
            "same-manager-update-then-apply 4",
            unownedCount("3"));

    @Test
    void everyStepAgreesWithKubernetesButForTheListedDifferences() throws IOException {
        Map<String, State> different = new TreeMap<>();
        for (JsonNode scenario : OutsideData.json("ownership-scenarios.json").get("scenarios")) {
            OwnedFields fields = OwnedFields.NONE;
            int number = 0;
            for (JsonNode step : scenario.get("steps")) {
                String manager = step.get("manager").asText();
                Map<String, String> spec = flatten(step.get("spec"));
                OwnedFields.Applied applied = step.get("operation").asText().equals("apply")
                        ? fields.apply(manager, "stack", spec, step.get("force").asBoolean())
                        : new OwnedFields.Applied(fields.update(manager, "scale", TIME, spec), List.of());
                fields = applied.fields();
                number++;
                if (!actual(applied).equals(recorded(step.get("outcome")))) {
                    different.put(scenario.get("name").asText() + " " + number, actual(applied));
                }
            }
        }
        assertThat(different).containsExactlyInAnyOrderEntriesOf(DIFFERENCES);
    }

    private static State unownedCount(String units) {
        return new State(Map.of("series", "jammy", "num_units", units), Map.of("series", Set.of("deploy apply")), "");
    }

    private static State actual(OwnedFields.Applied applied) {
        Map<String, String> values = applied.fields().values();
        Map<String, Set<String>> owners = new TreeMap<>();
        for (OwnedFields.Claim claim : applied.fields().claims()) {
            for (String path : claim.paths() == null ? values.keySet() : claim.paths()) {
                owners.computeIfAbsent(path, unseen -> new TreeSet<>())
                        .add(claim.owner().manager() + (claim.owner().op() == null ? " apply" : " update"));
            }
        }
        // Kubernetes' name for the count goes into the message, so that the paths sort alike.
        List<Conflict> conflicts = applied.conflicts().stream()
                .map(conflict ->
                        new Conflict(conflict.owner(), conflict.field().replace("num_units", "units")).under(".spec"))
                .toList();
        return new State(values, owners, conflicts.isEmpty() ? "" : sortPaths(Conflict.message(conflicts)));
    }

    private static State recorded(JsonNode outcome) {
        Map<String, Set<String>> owners = new TreeMap<>();
        outcome.get("owners").forEachEntry((path, list) -> {
            if (!MAPS.contains(path)) {
                owners.put(
                        path.substring(".spec.".length()).replace("units", "num_units"),
                        list.valueStream()
                                .map(owner -> owner.get("manager").asText() + " "
                                        + owner.get("operation").asText())
                                .collect(Collectors.toSet()));
            }
        });
        return new State(
                flatten(outcome.get("spec")),
                owners,
                sortPaths(outcome.get("message").asText("").replace("example.test/v1", "scale at " + TIME)));
    }

    /** Kubernetes lists a manager's plain fields before its nested ones, where Berth sorts them all as text. */
    private static String sortPaths(String message) {
        return Pattern.compile("(\n- .*)+")
                .matcher(message)
                .replaceAll(paths -> paths.group().lines().sorted().collect(Collectors.joining("\n")));
    }

    private static Map<String, String> flatten(JsonNode spec) {
        Map<String, String> fields = new TreeMap<>();
        spec.forEachEntry((name, value) -> {
            if (value.isObject()) {
                value.forEachEntry((key, inner) -> fields.put(name + "." + key, inner.asText(null)));
            } else {
                fields.put(name.replace("units", "num_units"), value.asText(null));
            }
        });
        return fields;
    }
}
