package dev.berth.schemas.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the grammars against optional outside vectors of Juju's inputs and results, from the folder in
 * {@code BERTH_TEST_VECTORS} or beside the checkout.
 */
class ConformanceTest {
    private static final Path VECTORS =
            Path.of(requireNonNullElse(System.getenv("BERTH_TEST_VECTORS"), "../../shared/data/vectors"));

    /** Where Berth differs on purpose, with what it gives instead. A case that comes to agree fails the test. */
    private static final String DIFFERENCES = """
            # lxc is read as lxd everywhere.
            machine-ids | 3/lxc/42 | {"childId":"42","container":true,"containerType":"lxd","parent":"3"}
            machine-ids | 10/lxc/1 | {"childId":"1","container":true,"containerType":"lxd","parent":"10"}
            machine-ids | 6/lxc/42/kvm/0 | {"childId":"0","container":true,"containerType":"kvm","parent":"6/lxd/42"}
            placement | 0/lxc/0 | {"directive":"0/lxd/0","scope":"#"}
            placement | lxc | {"directive":"","scope":"lxd"}
            placement | 1.x lxc | {"directive":"","scope":"lxd"}
            placement | lxc:0 | {"directive":"0","scope":"lxd"}
            placement | lxc:x | "bad-machine-id"
            constraints | container=lxc | {"container":"lxd"}
            constraints | 1.x root-disk=8G mem=2T  arch=i386* | container is lxd
            constraints | 1.x root-disk=8G mem=2T cpu-cores=4096* | container is lxd
            # An unknown word is not a container type.
            machine-ids | 0/foo/0 | {"childId":"0","container":true,"containerType":null,"parent":"0"}
            # An ssh directive needs a host.
            placement | ssh: | "invalid-placement"
            # What Juju 1.x accepted is accepted.
            constraints | arch=i386 | {"arch":"i386"}
            constraints | arch=armhf | {"arch":"armhf"}
            constraints | networks=net1 | {"networks":["net1"]}
            # A disk directive says something, and its count defaults to 1.
            disks | 1.x pool, | {"count":1,"pool":"pool","size":0}
            disks | 1.x , | "empty"
            disks | 1.x  | "empty"
            """;

    /** The vectors' kinds of error, by Berth's words for them. The first that matches counts. */
    private static final List<Map.Entry<String, String>> ERROR_KINDS = List.of(
            Map.entry("invalid machine id", "bad-machine-id"),
            Map.entry("the count must", "bad-count"),
            Map.entry("the size must", "bad-size"),
            Map.entry("give at least", "empty"),
            Map.entry("pool is given twice", "duplicate-pool"),
            Map.entry("count is given twice", "duplicate-count"),
            Map.entry("size is given twice", "duplicate-size"),
            Map.entry("is not a pool", "unrecognised-field"),
            Map.entry("malformed", "malformed"),
            Map.entry("unknown constraint", "unknown-constraint"),
            Map.entry("given twice", "duplicate"),
            Map.entry("conflict", "conflict"),
            Map.entry("bad \"arch\"", "bad-arch"),
            Map.entry("bad \"container\"", "bad-container-type"),
            Map.entry("bad \"spaces\"", "bad-space-name"),
            Map.entry("bad \"networks\"", "bad-network-name"),
            Map.entry("a whole number", "bad-integer"),
            Map.entry("a size with", "bad-size"),
            Map.entry("true or false", "bad-boolean"));

    private record Difference(String file, String name, String result) {
        boolean covers(String vector) {
            return name.endsWith("*") ? vector.startsWith(name.replace("*", "")) : vector.equals(name);
        }

        JsonNode insteadOf(JsonNode juju) {
            return result.equals("container is lxd")
                    ? juju.<ObjectNode>deepCopy().put("container", "lxd")
                    : Json.read(result.getBytes(UTF_8), JsonNode.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"machine-ids", "placement", "constraints", "constraints-merge", "disks"})
    void theGrammarAgreesWithJujuButForTheListedCases(String file) throws IOException {
        assumeTrue(Files.isDirectory(VECTORS), "no outside vectors: set BERTH_TEST_VECTORS to their folder");
        List<Difference> listed = DIFFERENCES
                .lines()
                .filter(line -> line.startsWith(file + " |"))
                .map(line -> line.split(" \\| ", -1))
                .map(cells -> new Difference(cells[0], cells[1], cells[2]))
                .toList();
        Set<Difference> met = new HashSet<>();
        JsonNode vectors = Json.MAPPER.readTree(VECTORS.resolve(file + ".json").toFile());
        SoftAssertions softly = new SoftAssertions();

        for (JsonNode vector : vectors) {
            String name =
                    (vector.has("dialect") ? "1.x " : "") + vector.get("input").asText();
            JsonNode juju = vector.get(vector.has("cli") ? "cli" : vector.has("ok") ? "ok" : "error");
            JsonNode berth = Json.read(Json.write(answer(file, vector)), JsonNode.class);
            Optional<Difference> difference =
                    listed.stream().filter(each -> each.covers(name)).findFirst();
            softly.assertThat((Object) berth)
                    .as(name)
                    .isEqualTo(difference.map(each -> each.insteadOf(juju)).orElse(juju));
            if (!berth.equals(juju)) {
                difference.ifPresent(met::add);
            }
        }

        softly.assertThat(vectors.size()).isPositive();
        softly.assertThat(met).as("the listed cases that still differ").containsExactlyInAnyOrderElementsOf(listed);
        softly.assertAll();
    }

    private static Object answer(String file, JsonNode vector) {
        String input = vector.get("input").asText();
        try {
            return switch (file) {
                case "machine-ids" -> describe(MachineId.parse(input));
                case "placement" -> describe(Placement.parse(input));
                case "disks" -> Disks.parse(input);
                case "constraints" -> Constraints.parse(input).plain();
                default ->
                    Constraints.parse(input)
                            .over(
                                    Constraints.parse(vector.get("fallback").asText()),
                                    vector.get("instanceTypeConflicts")
                                            .valueStream()
                                            .map(key -> Constraint.parse(key.asText()))
                                            .collect(Collectors.toSet()))
                            .plain();
            };
        } catch (Refusal refusal) {
            return ERROR_KINDS.stream()
                    .filter(kind -> refusal.fault().message().contains(kind.getKey()))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(refusal.fault().code().toString());
        }
    }

    private static JsonNode describe(MachineId id) {
        return Json.MAPPER
                .createObjectNode()
                .put("container", id.isContainer())
                .put("parent", id.parent().map(MachineId::text).orElse(null))
                .put(
                        "containerType",
                        id.containerType().map(ContainerType::toString).orElse(null))
                .put("childId", id.text().substring(id.family().length()));
    }

    private static Map<String, Object> describe(Placement placement) {
        if (placement instanceof Placement.OnMachine on) {
            return scoped("#", on.machine());
        }
        if (placement instanceof Placement.InContainer in) {
            return scoped(in.type(), Objects.toString(in.parent(), ""));
        }
        if (placement instanceof Placement.ByProvider by) {
            return scoped(requireNonNullElse(by.scope(), "model-uuid"), by.directive());
        }
        return placement instanceof Placement.OverSsh ssh ? scoped("ssh", ssh.address()) : scoped("", "");
    }

    private static Map<String, Object> scoped(Object scope, Object directive) {
        return Map.of("scope", scope, "directive", directive);
    }
}
