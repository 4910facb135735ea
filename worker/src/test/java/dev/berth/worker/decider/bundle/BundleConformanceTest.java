package dev.berth.worker.decider.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import dev.berth.worker.decider.OutsideData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the reader and the layout against public bundles and Juju's own cases. */
class BundleConformanceTest {
    @Test
    void publicBundlesGiveTheirCountsOrTheirError() throws IOException {
        JsonNode cases = OutsideData.json("bundles/expected.json");
        assertThat(cases).isNotEmpty();
        for (Map.Entry<String, JsonNode> each : cases.properties()) {
            List<String> texts = new ArrayList<>();
            for (String file : each.getKey().split(" \\+ ", -1)) {
                texts.add(OutsideData.text("bundles/" + file));
            }
            String[] overlays = texts.stream().skip(1).toArray(String[]::new);
            if (each.getValue().has("error")) {
                assertRefused(Bundles.faults(texts.get(0), overlays), each.getValue());
                continue;
            }
            Bundle bundle = Bundles.read(texts.get(0), overlays);
            Bundles.Deployment made = Bundles.Deployment.of(bundle);
            JsonNode counts = Json.MAPPER.valueToTree(Map.of(
                    "machines",
                    made.machines,
                    "containers",
                    made.containers,
                    "units",
                    made.units.size(),
                    "applications",
                    bundle.applications().size()));
            assertThat(counts).as(each.getKey()).isEqualTo(each.getValue());
        }
    }

    @Test
    void unitsGetTheMachineIdsThatJujuGivesThem() throws IOException {
        JsonNode cases = OutsideData.json("vectors/bundle-plans.json");
        assertThat(cases).isNotEmpty();
        for (JsonNode each : cases) {
            String text = each.get("input").asText();
            if (each.has("error")) {
                assertRefused(Bundles.faults(text), each);
            } else {
                JsonNode units = Json.MAPPER.valueToTree(Bundles.Deployment.of(Bundles.read(text)).units);
                assertThat(units).as(text).isEqualTo(each.get("ok"));
            }
        }
    }

    @Test
    void entriesParseAsInJujuButForTheListedDifferences() throws IOException {
        List<String> different = new ArrayList<>();
        for (JsonNode each : OutsideData.json("vectors/bundle-placement.json")) {
            String expected = each.has("ok") ? each.get("ok").toString().replace("\"lxc\"", "\"lxd\"") : "refused";
            if (!parse(each.get("input").asText()).equals(expected)) {
                different.add(each.get("input").asText());
            }
        }
        // An unknown word is not a container type, and a name may end in a dash and a number.
        assertThat(different).containsExactly("foo:0", "mysql-8");
    }

    private static String parse(String text) {
        try {
            Directive directive = Directive.parse(text, Set.of(), new Position("b.yaml", 1, 1));
            Spot.WithUnit unit = directive.spot() instanceof Spot.WithUnit with ? with : null;
            String machine = directive.spot() instanceof Spot.Declared declared ? declared.key() : "new";
            return Json.MAPPER
                    .createObjectNode()
                    .put("containerType", Objects.toString(directive.container(), null))
                    .put("machine", unit == null ? machine : null)
                    .put("application", unit == null ? null : unit.application())
                    .put("unit", unit == null || directive.walks() ? null : Integer.valueOf(unit.ordinal()))
                    .toString();
        } catch (Refusal refusal) {
            return "refused";
        }
    }

    private static void assertRefused(List<Fault> faults, JsonNode expected) {
        assertThat(faults)
                .anySatisfy(fault -> assertThat(fault.message()).startsWith(OutsideData.wordsOfError(expected)));
    }
}
