package dev.berth.worker.decider;

import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Optional outside cases, from the folder that holds {@code BERTH_TEST_VECTORS} or beside the checkout. */
public final class OutsideData {
    private static final Path VECTORS =
            Path.of(requireNonNullElse(System.getenv("BERTH_TEST_VECTORS"), "../../shared/data/vectors"));

    private OutsideData() {}

    /** Skips the test if the folder is not there. */
    public static String text(String name) throws IOException {
        assumeTrue(Files.isDirectory(VECTORS), "no outside cases at " + VECTORS);
        return Files.readString(VECTORS.resolveSibling(name));
    }

    public static JsonNode json(String name) throws IOException {
        return Json.MAPPER.readTree(text(name));
    }
}
