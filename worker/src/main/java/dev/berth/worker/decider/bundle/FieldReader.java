package dev.berth.worker.decider.bundle;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.Disks;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.yaml.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values of one resource. A field with no value, or with a fault, reads as not written. */
final class FieldReader {
    private static final Pattern COUNT = Pattern.compile("[0-9]{1,9}");
    private static final Pattern INCLUDE = Pattern.compile("include-(?:file|base64)://");

    private final String path;
    private final Map<String, Node.Entry> fields;
    private final Faults faults;
    private final Map<String, Position> places = new HashMap<>();

    FieldReader(String path, Map<String, Node.Entry> fields, Faults faults) {
        this.path = path;
        this.fields = fields;
        this.faults = faults;
    }

    /** The places of the fields that have been read. */
    Map<String, Position> places() {
        return Map.copyOf(places);
    }

    /** With the base that the resource itself names. Many resources write the same constraints, so those are cached. */
    Settings settings(Map<String, Constraints> knownConstraints) {
        Constraints constraints = value(
                Keys.CONSTRAINTS, node -> knownConstraints.computeIfAbsent(constraintsText(node), Constraints::read));
        List<Disks> disks = words(Keys.DISKS, Disks::parse);
        Map<String, Disks> storage = map(Keys.STORAGE, Disks::parse);
        long volumes = 0;
        for (Disks directive : Iterables.concat(disks, storage.values())) {
            volumes += directive.count();
        }
        boolean tooMany = volumes > Limits.VOLUMES_PER_MACHINE;
        if (tooMany) {
            refuse(
                    disks.isEmpty() ? Keys.STORAGE : Keys.DISKS,
                    Fault.of(
                            ErrorCode.LIMIT_EXCEEDED,
                            "a machine is limited to " + Limits.VOLUMES_PER_MACHINE + " volumes; this has " + volumes));
        }
        return new Settings(
                base(),
                text(Keys.IMAGE),
                requireNonNullElse(constraints, Constraints.NONE),
                tooMany ? List.of() : disks,
                tooMany ? Map.of() : storage,
                words(Keys.NETWORKS, Function.identity()),
                map(Keys.LABELS, Function.identity()),
                value(Keys.USER_DATA, node -> userData(node.text())),
                value(Keys.PROTECT, node -> flag(node.text())),
                text(Keys.PLACEMENT));
    }

    @Nullable
    Base base() {
        Node.Entry entry = fields.get(Keys.BASE);
        return entry == null || MergedDocuments.saysKubernetes(entry.value())
                ? null
                : value(Keys.BASE, node -> Base.parse(node.text()));
    }

    @Nullable
    String text(String key) {
        return value(key, Node::text);
    }

    @Nullable
    Integer count(String key, int least) {
        return value(key, node -> {
            String text = node.text();
            if (!COUNT.matcher(text).matches() || Integer.parseInt(text) < least) {
                throw Faults.invalid(key + " must be a whole number from " + least + " to " + Limits.ITEMS + ", not \""
                                + text + "\"")
                        .refusal();
            }
            return Integer.parseInt(text);
        });
    }

    <T> @Nullable T value(String key, Function<Node, T> parser) {
        Node.Entry entry = fields.get(key);
        if (entry == null
                || entry.value() instanceof Node.Empty
                || (entry.value() instanceof Node.Scalar scalar && scalar.text().isEmpty())) {
            return null;
        }
        places.put(key, entry.at());
        return faults.attempt(path + "." + key, entry.at(), () -> parser.apply(entry.value()));
    }

    /** Each item's fault is reported at that item, and a stand-in keeps its place in the list. */
    <T> List<T> list(String key, Function<Node, T> parser, Function<Position, T> standIn) {
        List<Node> items = requireNonNullElse(value(key, Node::list), List.of());
        List<T> parsed = new ArrayList<>(items.size());
        String field = path + "." + key;
        for (Node item : items) {
            T value = faults.attempt(field, item.at(), () -> parser.apply(item));
            parsed.add(value == null ? standIn.apply(item.at()) : value);
        }
        return List.copyOf(parsed);
    }

    /** Sorted by key. */
    <T> Map<String, T> map(String key, Function<String, T> parser) {
        Node.Mapping mapping = value(key, Node::mapping);
        if (mapping == null) {
            return Map.of();
        }
        for (Node.Entry repeat : mapping.repeats()) {
            Node.Entry first = mapping.entries().getOrDefault(repeat.key(), repeat);
            faults.add(MergedDocuments.givenTwice(first, repeat), path + "." + key + "." + repeat.key(), repeat.at());
        }
        Map<String, T> parsed = new TreeMap<>();
        mapping.entries().forEach((name, entry) -> {
            String field = key + "." + name;
            T value = entry.value() instanceof Node.Empty
                    ? null
                    : faults.attempt(
                            path + "." + field,
                            entry.at(),
                            () -> parser.apply(entry.value().text()));
            if (value != null) {
                parsed.put(name, value);
                places.put(field, entry.at());
            }
        });
        return Collections.unmodifiableMap(parsed);
    }

    /** Reports a fault in a field that has been read. */
    void refuse(String key, Fault fault) {
        faults.add(fault, path + "." + key, requireNonNull(places.get(key)));
    }

    private <T> List<T> words(String key, Function<String, T> parser) {
        List<List<T>> items = list(
                key, item -> Settings.words(item.text()).stream().map(parser).toList(), at -> List.of());
        return items.isEmpty() ? List.of() : ImmutableList.copyOf(Iterables.concat(items));
    }

    private static String constraintsText(Node node) {
        if (node instanceof Node.Mapping || node instanceof Node.Sequence) {
            throw Fault.of(ErrorCode.INVALID_CONSTRAINTS, "constraints must be one line of text")
                    .withHint("write them like: mem=4G cores=2")
                    .refusal();
        }
        if (node.text().contains("\u00a0")) {
            throw Fault.of(ErrorCode.INVALID_CONSTRAINTS, "the constraints have a no-break space (U+00A0)")
                    .withHint("replace it with a plain space")
                    .refusal();
        }
        return node.text().replace('\n', ' ');
    }

    private static String userData(String text) {
        if (INCLUDE.matcher(text).lookingAt()) {
            throw Faults.invalid("user-data cannot include a file")
                    .withHint("put the text itself here, after \"user-data: |\"")
                    .refusal();
        }
        return text;
    }

    private static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default ->
                throw Faults.invalid("expected true or false, but found \"" + text + "\"")
                        .refusal();
        };
    }
}
