package dev.berth.worker.decider.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundleSchemaTest {
    private final String text;
    private final Schema schema;

    BundleSchemaTest() throws IOException {
        text = Resources.toString(Resources.getResource("dev/berth/schemas/bundle.json"), UTF_8);
        schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(text, InputFormat.JSON);
    }

    @Test
    void theSchemaHasExactlyTheKeysThatTheReaderActsOn() throws IOException {
        JsonNode tree = Json.MAPPER.readTree(text);

        Map.of(Keys.TOP, "", Keys.MACHINE, "/$defs/machine", Keys.APPLICATION, "/$defs/application")
                .forEach((level, pointer) -> assertThat(
                                tree.at(pointer + "/properties").properties())
                        .extracting(Map.Entry::getKey)
                        .containsExactlyInAnyOrderElementsOf(level.spellings()));
    }

    @Test
    void theSchemaAndTheReaderAcceptTheManualsExampleAndEveryKey() throws IOException {
        String example = Files.readString(Path.of("../docs/bundles.md")).split("```(yaml)?", -1)[1];

        for (String bundle : List.of(
                example, BundleReaderTest.FULL, "services: {a: {scale: 1, charm: x, to: 0}}\nmachines: {0: null}")) {
            assertThat(Bundles.faults(bundle)).isEmpty();
            assertThat(schema.validate(bundle, InputFormat.YAML)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "machines: [a]",
                "machines: {new: {}}",
                "machines: {a: {protect: 3}}",
                "machines: {a: {labels: [b]}}",
                "machines: {a: {lookup: {labels: {}}}}",
                "machines: {a: {constraints: {mem: 1}}}",
                "machines: {a: {base: 'Ubuntu 22'}}",
                "applications: {A: {}}",
                "applications: {a: {num_units: -1}}",
                "applications: {a: {max-surge: 0}}",
                "applications: {a: {to: ['foo:new']}}",
                "applications: {a: {storage: 1G}}"
            })
    void theSchemaAndTheReaderRefuseTheSameShapes(String bundle) {
        assertThat(Bundles.faults(bundle)).isNotEmpty();
        assertThat(schema.validate(bundle, InputFormat.YAML)).isNotEmpty();
    }
}
