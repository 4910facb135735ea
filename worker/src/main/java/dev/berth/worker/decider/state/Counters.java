package dev.berth.worker.decider.state;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A few named numbers that change together and are stored together. Each starts at 0. */
public final class Counters<E extends Enum<E>> {
    /** The stored form, without the zeros. */
    public record Values(Map<String, Long> byName) {}

    private final Map<E, long[]> values;

    public Counters(Class<E> names, @Nullable Values stored) {
        values = new EnumMap<>(names);
        if (stored != null) {
            stored.byName().forEach((name, value) -> set(Enum.valueOf(names, name), value));
        }
    }

    public long get(E name) {
        long[] value = values.get(name);
        return value == null ? 0 : value[0];
    }

    public void set(E name, long value) {
        values.computeIfAbsent(name, absent -> new long[1])[0] = value;
    }

    public void add(E name, long amount) {
        set(name, get(name) + amount);
    }

    /** Returns the value, and moves it on by one. */
    public long next(E name) {
        long value = get(name);
        set(name, value + 1);
        return value;
    }

    public void clear() {
        values.clear();
    }

    /** Null if all are zero, so that idle counters take no room. */
    public @Nullable Values snapshot() {
        Map<String, Long> byName = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            if (value[0] != 0) {
                byName.put(name.name(), value[0]);
            }
        });
        return byName.isEmpty() ? null : new Values(byName);
    }
}
