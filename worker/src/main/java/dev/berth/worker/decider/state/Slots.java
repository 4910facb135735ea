package dev.berth.worker.decider.state;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One page of a table. An empty slot is null, and the last is never empty. */
public record Slots<V>(List<@Nullable V> values) {
    static <V> Slots<V> none() {
        return new Slots<>(List.of());
    }

    @Nullable
    V get(int slot) {
        return slot < values.size() ? values.get(slot) : null;
    }

    /** A copy with one slot changed, or null if that leaves the page empty. */
    @Nullable
    Slots<V> with(int slot, @Nullable V value) {
        List<@Nullable V> changed = new ArrayList<>(values);
        while (changed.size() <= slot) {
            changed.add(null);
        }
        changed.set(slot, value);
        while (!changed.isEmpty() && changed.get(changed.size() - 1) == null) {
            changed.remove(changed.size() - 1);
        }
        return changed.isEmpty() ? null : new Slots<>(changed);
    }
}
