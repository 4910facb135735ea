package dev.berth.ops.bench;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One kind of work for Berth. To add one, implement this and list it in {@link Bench}. */
interface Scenario extends Workload {
    /** Does the work once, checks its outcome and says how fast it went. Every run gives the same figures. */
    List<Figure> run(Standalone berth, int size) throws Exception;

    /** The settings of each provider that it needs beside {@code sim}, by name. */
    default Map<String, Map<String, Object>> providers() {
        return Map.of();
    }

    /** Why this cannot run here, if it cannot. */
    default Optional<String> obstacle() {
        return Optional.empty();
    }

    default Table table() {
        return RunsTable.INSTANCE;
    }
}
