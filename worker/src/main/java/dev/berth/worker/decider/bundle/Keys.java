package dev.berth.worker.decider.bundle;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSet;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.text.Spelling;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The keys that Berth acts on at each level of a bundle. */
enum Keys {
    TOP(Keys.MACHINES, Keys.APPLICATIONS, "services", "default-base", "series"),
    MACHINE(withSettings(Keys.DISKS, Keys.PLACEMENT, Keys.IMPORT, Keys.LOOKUP)),
    APPLICATION(withSettings(Keys.STORAGE, Keys.NUM_UNITS, "scale", Keys.INITIAL_UNITS, Keys.MAX_SURGE, Keys.TO));

    static final String MACHINES = "machines";
    static final String APPLICATIONS = "applications";
    static final String BASE = "base";
    static final String IMAGE = "image";
    static final String CONSTRAINTS = "constraints";
    static final String NETWORKS = "networks";
    static final String LABELS = "labels";
    static final String USER_DATA = "user-data";
    static final String PROTECT = "protect";
    static final String DISKS = "disks";
    static final String PLACEMENT = "placement";
    static final String IMPORT = "import";
    static final String LOOKUP = "lookup";
    static final String STORAGE = "storage";
    static final String NUM_UNITS = "num_units";
    static final String INITIAL_UNITS = "initial-units";
    static final String MAX_SURGE = "max-surge";
    static final String TO = "to";
    static final String CHARM = "charm";
    static final String BUNDLE = "bundle";

    private static final CharMatcher SEPARATORS = CharMatcher.anyOf("-_ ");

    private final ImmutableSet<String> spellings;

    Keys(String... spellings) {
        this.spellings = ImmutableSet.copyOf(spellings);
    }

    private static String[] withSettings(String... own) {
        return Stream.concat(
                        Stream.of(BASE, "series", IMAGE, CONSTRAINTS, NETWORKS, LABELS, USER_DATA, PROTECT),
                        Stream.of(own))
                .toArray(String[]::new);
    }

    Set<String> spellings() {
        return spellings;
    }

    /** The one name of a field that Juju has spelt in several ways. */
    static String canonical(String key) {
        return switch (key) {
            case "services" -> APPLICATIONS;
            case "series", "default-base" -> BASE;
            case "scale" -> NUM_UNITS;
            default -> key;
        };
    }

    /** Whether Berth takes a clue from this key of Juju's, though it does not act on it. */
    boolean isClue(String key) {
        return (this == APPLICATION && key.equals(CHARM)) || (this == TOP && key.equals(BUNDLE));
    }

    /** For a key that Berth does not act on here: why it cannot be passed over, if it was surely meant to do something. */
    Optional<Fault> slip(String key) {
        // On an application, Juju knows placement as a Kubernetes node selector. No other key of Juju's is near ours.
        if (this == APPLICATION && key.equals(PLACEMENT)) {
            return Optional.empty();
        }
        if (this == MACHINE && APPLICATION.spellings.contains(key)) {
            return Optional.of(Faults.invalid("\"" + key + "\" is for applications, not machines")
                    .withHint(key.equals(STORAGE) ? "a machine takes disks" : "move it to an application"));
        }
        if (this == APPLICATION && MACHINE.spellings.contains(key)) {
            return Optional.of(Faults.invalid("\"" + key + "\" is for machines, not applications")
                    .withHint(key.equals(DISKS) ? "an application takes storage" : "move it to a machine"));
        }
        return spellings.stream()
                .filter(known -> isNear(key, known))
                .findFirst()
                .map(known ->
                        Faults.invalid("unknown key \"" + key + "\"").withHint("did you mean \"" + known + "\"?"));
    }

    private static boolean isNear(String key, String known) {
        return Math.abs(key.length() - known.length()) <= 1
                && (Spelling.distance(key, known) == 1
                        || SEPARATORS.removeFrom(key).equalsIgnoreCase(SEPARATORS.removeFrom(known)));
    }
}
