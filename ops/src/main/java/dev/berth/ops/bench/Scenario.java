package dev.berth.ops.bench;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One kind of work to time. To add one, implement this and list it in {@link Bench}. */
interface Scenario {
    String name();

    /** How many machines, units or requests one run has. */
    int size();

    /** Does the work once, checks its outcome and says how fast it went. Every run gives the same figures. */
    List<Figure> run(Standalone berth, int size) throws Exception;

    /** The settings of the provider to use. With none, Berth runs with no configuration file, and so on sim. */
    default Optional<Map<String, Object>> provider() {
        return Optional.empty();
    }

    /** Why this cannot run here, if it cannot. */
    default Optional<String> obstacle() {
        return Optional.empty();
    }
}
