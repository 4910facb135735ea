package dev.berth.worker.decider.bundle;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.ConstraintValue;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.Disks;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a declared machine, or the machines of an application, should be like. Null or empty means not written.
 *
 * @param base resolved through the bundle's precedence; null where it falls to the model's
 * @param constraints a key written as {@code key=} is there, with an empty value
 * @param disks a machine's
 * @param storage an application's, by name
 * @param placement a machine's, as written
 */
public record Settings(
        @Nullable Base base,
        @Nullable String image,
        Constraints constraints,
        List<Disks> disks,
        Map<String, Disks> storage,
        List<String> networks,
        Map<String, String> labels,
        @Nullable String userData,
        @Nullable Boolean protect,
        @Nullable String placement) {

    /** The reverse of {@link #fields}, for fields that several managers put together. Other paths are passed over. */
    public static Settings of(Map<String, String> fields) {
        Map<Constraint, ConstraintValue> constraints = new EnumMap<>(Constraint.class);
        under(Keys.CONSTRAINTS, fields).forEach((name, text) -> {
            Constraint key = Constraint.parse(name);
            constraints.put(key, key.value(text));
        });
        String base = fields.get(Keys.BASE);
        String protect = fields.get(Keys.PROTECT);
        return new Settings(
                base == null ? null : Base.parse(base),
                fields.get(Keys.IMAGE),
                new Constraints(constraints),
                words(fields.getOrDefault(Keys.DISKS, "")).stream()
                        .map(Disks::parse)
                        .toList(),
                ImmutableMap.copyOf(Maps.transformValues(under(Keys.STORAGE, fields), Disks::parse)),
                words(fields.getOrDefault(Keys.NETWORKS, "")),
                under(Keys.LABELS, fields),
                fields.get(Keys.USER_DATA),
                protect == null ? null : Boolean.valueOf(protect),
                fields.get(Keys.PLACEMENT));
    }

    /** Each field by its path, such as {@code constraints.mem}. Values that mean the same have the same text. */
    public Map<String, String> fields() {
        Map<String, String> fields = new TreeMap<>();
        put(fields, Keys.BASE, base);
        put(fields, Keys.IMAGE, image);
        put(fields, Keys.USER_DATA, userData);
        put(fields, Keys.PROTECT, protect);
        put(fields, Keys.PLACEMENT, placement);
        if (!disks.isEmpty()) {
            fields.put(Keys.DISKS, String.join(" ", Lists.transform(disks, Settings::text)));
        }
        if (!networks.isEmpty()) {
            fields.put(Keys.NETWORKS, String.join(" ", networks));
        }
        constraints.values().forEach((key, value) -> fields.put(Keys.CONSTRAINTS + "." + key, value.text()));
        storage.forEach((name, directive) -> fields.put(Keys.STORAGE + "." + name, text(directive)));
        labels.forEach((name, value) -> fields.put(Keys.LABELS + "." + name, value));
        return fields;
    }

    /** The disks, then the storage by name. */
    public List<Disks> disksAndStorage() {
        return Stream.concat(disks.stream(), storage.values().stream()).toList();
    }

    public Settings withBase(@Nullable Base base) {
        return Objects.equals(base, this.base)
                ? this
                : new Settings(
                        base, image, constraints, disks, storage, networks, labels, userData, protect, placement);
    }

    static void put(Map<String, String> fields, String path, @Nullable Object value) {
        if (value != null) {
            fields.put(path, value.toString());
        }
    }

    static List<String> words(String text) {
        return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text);
    }

    private static String text(Disks directive) {
        return (directive.pool().isEmpty() ? "" : directive.pool() + ",")
                + (directive.size() == 0 ? "" : directive.size() + "M,")
                + directive.count();
    }

    private static Map<String, String> under(String map, Map<String, String> fields) {
        String prefix = map + ".";
        Map<String, String> entries = new TreeMap<>();
        fields.forEach((path, value) -> {
            if (path.startsWith(prefix)) {
                entries.put(path.substring(prefix.length()), value);
            }
        });
        return Collections.unmodifiableMap(entries);
    }
}
