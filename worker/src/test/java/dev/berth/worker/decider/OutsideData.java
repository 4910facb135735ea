package dev.berth.worker.decider;

import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Optional outside cases, from the folder that holds {@code BERTH_TEST_VECTORS} or beside the checkout. */
public final class OutsideData {
    private static final Path VECTORS =
            Path.of(requireNonNullElse(System.getenv("BERTH_TEST_VECTORS"), "../../shared/data/vectors"));

    private static final Map<String, String> ERRORS = Map.of(
            "unknown-application", "unknown application",
            "too-many-placements", "too many placements",
            "placement-cycle", "placements form a cycle");

    private OutsideData() {}

    /** How Berth's message starts for the error that a bundle's case expects. */
    public static String wordsOfError(JsonNode expected) {
        return ERRORS.get(expected.get("error").asText());
    }

    /** Skips the test if the folder is not there. */
    public static String text(String name) throws IOException {
        assumeTrue(Files.isDirectory(VECTORS), "no outside cases at " + VECTORS);
        return Files.readString(VECTORS.resolveSibling(name));
    }

    public static JsonNode json(String name) throws IOException {
        return Json.MAPPER.readTree(text(name));
    }
}
