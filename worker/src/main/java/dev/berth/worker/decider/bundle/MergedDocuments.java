package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.text.Spelling;
import dev.berth.schemas.yaml.Node;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** A bundle's documents laid over one another: keys are checked and spelt one way, and values are not yet read. */
final class MergedDocuments {
    private static final String KUBERNETES = "kubernetes";
    private static final int KEYS_IN_NOTICE = 30;

    /** A machine or application. Those that are aliases of one map share one {@code fields}. */
    record Resource(String name, String path, Position at, Map<String, Node.Entry> fields) {}

    private final Faults faults;
    private final Map<String, Node.Entry> top = new HashMap<>();
    private final Map<String, Resource> machines = new LinkedHashMap<>();
    private final Map<String, Resource> applications = new TreeMap<>();
    private final TreeSet<String> passedOver = new TreeSet<>();
    private boolean overlay;

    MergedDocuments(Faults faults) {
        this.faults = faults;
    }

    /** Takes the first document as the bundle, and each later one as an overlay. */
    void add(Node document) {
        Map<String, Node.Entry> fields = fields(Keys.TOP, "", document);
        top.putAll(fields);
        Node.Entry declared = fields.get(Keys.MACHINES);
        if (declared != null) {
            machines.clear();
            resources(Keys.MACHINE, Keys.MACHINES, declared, (machine, body) -> machines.put(machine.name(), machine));
        }
        Node.Entry listed = fields.get(Keys.APPLICATIONS);
        if (listed != null) {
            resources(Keys.APPLICATION, Keys.APPLICATIONS, listed, this::addApplication);
        }
        overlay = true;
    }

    Map<String, Resource> machines() {
        return machines;
    }

    /** Sorted by name. */
    Map<String, Resource> applications() {
        return applications;
    }

    Map<String, Node.Entry> top() {
        return top;
    }

    boolean isKubernetes() {
        return Stream.of(Keys.BUNDLE, Keys.BASE)
                .map(top::get)
                .anyMatch(entry -> entry != null && saysKubernetes(entry.value()));
    }

    static boolean saysKubernetes(Node value) {
        return value instanceof Node.Scalar scalar && scalar.text().equals(KUBERNETES);
    }

    void passOver(String key) {
        passedOver.add(Ascii.truncate(key, 40, "…"));
    }

    Optional<String> notice() {
        String keys = String.join(", ", Iterables.limit(passedOver, KEYS_IN_NOTICE));
        int rest = passedOver.size() - KEYS_IN_NOTICE;
        return passedOver.isEmpty()
                ? Optional.empty()
                : Optional.of("Berth provides machines and does not run charms, so it passed over: " + keys
                        + (rest > 0 ? " and " + rest + " more" : ""));
    }

    private void addApplication(Resource application, Node.Mapping body) {
        if (overlay && body.entries().isEmpty()) {
            applications.remove(application.name());
        } else {
            applications.merge(
                    application.name(),
                    application,
                    (under, over) ->
                            new Resource(under.name(), under.path(), under.at(), merge(under.fields(), over.fields())));
        }
    }

    private void resources(Keys level, String section, Node.Entry entry, BiConsumer<Resource, Node.Mapping> taker) {
        Node.Mapping all = faults.attempt("." + section, entry.at(), entry.value()::mapping);
        if (all == null) {
            return;
        }
        String noun = Spelling.kebab(level);
        for (Node.Entry repeat : all.repeats()) {
            Position first = all.entries().getOrDefault(repeat.key(), repeat).at();
            Fault fault = Fault.of(
                    ErrorCode.DUPLICATE_URN,
                    noun + " \"" + repeat.key() + "\" is declared twice, at " + first + " and at " + repeat.at());
            faults.add(fault.withHint("rename or remove one of them"), "." + section + "." + repeat.key(), repeat.at());
        }
        IdentityHashMap<Node, Map<String, Node.Entry>> known = new IdentityHashMap<>();
        for (Node.Entry each : all.entries().values()) {
            String path = "." + section + "." + each.key();
            Node.Mapping body = faults.attempt(path, each.at(), each.value()::mapping);
            Map<String, Node.Entry> fields = body == null || body.entries().isEmpty()
                    ? Map.of()
                    : known.computeIfAbsent(body, unread -> fields(level, path, unread));
            // One that cannot be read still counts as declared, so that it causes no second fault.
            taker.accept(new Resource(each.key(), path, each.at(), fields), requireNonNullElse(body, all));
        }
    }

    private Map<String, Node.Entry> fields(Keys level, String path, Node node) {
        Node.Mapping body = faults.attempt(path.isEmpty() ? "." : path, node.at(), node::mapping);
        if (body == null) {
            return Map.of();
        }
        Map<String, Node.Entry> fields = new LinkedHashMap<>();
        for (Node.Entry entry : Iterables.concat(body.entries().values(), body.repeats())) {
            String key = entry.key();
            if (level.spellings().contains(key)) {
                Node.Entry earlier = fields.putIfAbsent(Keys.canonical(key), entry);
                if (earlier != null && !agree(earlier, entry)) {
                    faults.add(givenTwice(earlier, entry), path + "." + key, entry.at());
                }
                continue;
            }
            if (level.isClue(key)) {
                fields.put(key, entry);
            }
            level.slip(key)
                    .ifPresentOrElse(slip -> faults.add(slip, path + "." + key, entry.at()), () -> passOver(key));
        }
        return fields;
    }

    static Fault givenTwice(Node.Entry earlier, Node.Entry later) {
        String what = earlier.key().equals(later.key())
                ? "\"" + later.key() + "\" is given twice"
                : "\"" + earlier.key() + "\" and \"" + later.key() + "\" set the same thing";
        return Faults.invalid(what + ", at " + earlier.at() + " and at " + later.at())
                .withHint("keep one of them");
    }

    private static boolean agree(Node.Entry one, Node.Entry other) {
        if (!(one.value() instanceof Node.Scalar first && other.value() instanceof Node.Scalar second)) {
            return false;
        }
        try {
            return first.text().equals(second.text())
                    || (Keys.canonical(one.key()).equals(Keys.BASE)
                            && Base.parse(first.text()).equals(Base.parse(second.text())));
        } catch (Refusal notABase) {
            return false;
        }
    }

    private static Map<String, Node.Entry> merge(Map<String, Node.Entry> under, Map<String, Node.Entry> over) {
        Map<String, Node.Entry> merged = new LinkedHashMap<>(under);
        over.forEach((key, entry) -> merged.merge(key, entry, MergedDocuments::mergeEntry));
        return merged;
    }

    private static Node.Entry mergeEntry(Node.Entry under, Node.Entry over) {
        if (under.value() instanceof Node.Mapping lower && over.value() instanceof Node.Mapping upper) {
            List<Node.Entry> repeats = ImmutableList.copyOf(Iterables.concat(lower.repeats(), upper.repeats()));
            return new Node.Entry(
                    over.key(),
                    over.at(),
                    new Node.Mapping(merge(lower.entries(), upper.entries()), repeats, upper.at()));
        }
        return over;
    }
}
