package dev.berth.schemas.placement;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a machine must offer, in Juju's syntax: {@code mem=4G cores=2}. */
public record Constraints(Map<Constraint, ConstraintValue> values) {
    public static final Constraints NONE = new Constraints(Map.of());

    private static final int MAX_LENGTH = 2048;
    private static final Pattern UNESCAPED_SPACES = Pattern.compile("(?<!\\\\) +");

    public Constraints {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Constraints parse(String text) {
        if (text.isBlank()) {
            return NONE;
        }
        if (text.indexOf('\u00a0') >= 0) {
            throw invalid("there is a no-break space (U+00A0) in the constraints: replace it with a plain space");
        }
        Map<Constraint, ConstraintValue> values = new EnumMap<>(Constraint.class);
        for (String pair : UNESCAPED_SPACES.split(text.strip(), -1)) {
            int equals = pair.indexOf('=');
            if (equals <= 0) {
                throw invalid("malformed constraint \"" + pair + "\": write key=value, with spaces between pairs");
            }
            Constraint key = Constraint.parse(pair.substring(0, equals));
            ConstraintValue value = key.value(pair.substring(equals + 1).replace("\\ ", " "));
            if (values.putIfAbsent(key, value) != null && value != ConstraintValue.Flag.UNSET) {
                throw invalid("constraint \"" + key + "\" is given twice");
            }
        }
        return new Constraints(values);
    }

    /** As {@link #parse}, for input: absent means none, and the length is bounded. */
    public static Constraints read(@Nullable String text) {
        if (text != null && text.length() > MAX_LENGTH) {
            throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "constraints are limited to " + MAX_LENGTH + " characters");
        }
        return text == null ? NONE : parse(text);
    }

    /**
     * Lays these over inherited ones, key by key. An {@code instance-type} and the keys that it conflicts with cannot
     * share a layer, and either one drops the other from the layer below.
     */
    public Constraints over(Constraints inherited, Set<Constraint> instanceTypeConflicts) {
        checkConflicts(instanceTypeConflicts);
        inherited.checkConflicts(instanceTypeConflicts);
        Map<Constraint, ConstraintValue> merged = new TreeMap<>(inherited.values);
        if (has(Constraint.INSTANCE_TYPE)) {
            merged.keySet().removeAll(instanceTypeConflicts);
        } else if (instanceTypeConflicts.stream().anyMatch(this::has)) {
            merged.remove(Constraint.INSTANCE_TYPE);
        }
        merged.putAll(values);
        return new Constraints(merged);
    }

    /** Only the keys that ask for something. */
    public Constraints effective() {
        return without(values.keySet().stream().filter(key -> !has(key)).toList());
    }

    public Constraints without(Collection<Constraint> keys) {
        Map<Constraint, ConstraintValue> rest = new TreeMap<>(values);
        keys.forEach(rest::remove);
        return new Constraints(rest);
    }

    public boolean has(Constraint key) {
        ConstraintValue value = values.get(key);
        return value != null && !value.isEmpty();
    }

    /** A count or a size in MiB; 0 if unset. */
    public long amount(Constraint key) {
        return values.get(key) instanceof ConstraintValue.Amount amount ? amount.value() : 0;
    }

    public Optional<String> word(Constraint key) {
        return Optional.ofNullable(values.get(key))
                .filter(value -> !value.isEmpty())
                .map(ConstraintValue::text);
    }

    public List<String> words(Constraint key) {
        return values.get(key) instanceof ConstraintValue.Words words ? words.values() : List.of();
    }

    /** Juju's keys with JSON values, sizes in MiB. */
    public Map<String, Object> plain() {
        Map<String, Object> plain = new LinkedHashMap<>();
        values.forEach((key, value) -> {
            if (value != ConstraintValue.Flag.UNSET) {
                plain.put(key.toString(), value.plain());
            }
        });
        return plain;
    }

    @JsonValue
    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(pair -> pair.getKey() + "=" + pair.getValue().text().replace(" ", "\\ "))
                .collect(Collectors.joining(" "));
    }

    private void checkConflicts(Set<Constraint> instanceTypeConflicts) {
        for (Constraint key : values.keySet()) {
            if (has(Constraint.INSTANCE_TYPE) && has(key) && instanceTypeConflicts.contains(key)) {
                throw invalid("constraints \"instance-type\" and \"" + key + "\" conflict: give one or the other");
            }
        }
    }

    private static Refusal invalid(String message) {
        return new Refusal(ErrorCode.INVALID_CONSTRAINTS, message);
    }
}
