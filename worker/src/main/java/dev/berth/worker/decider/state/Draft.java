package dev.berth.worker.decider.state;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One decision's changes, laid over the store. Dropping the draft undoes them all. */
public final class Draft {
    /** A null value deletes the entry. */
    public record Write(Key<?> key, @Nullable Object value) {}

    /** One entry as the draft sees it. */
    public static final class Cell<V> {
        private final Key<V> key;
        private final @Nullable V stored;
        private @Nullable V value;

        private Cell(Key<V> key, @Nullable V stored) {
            this.key = key;
            this.stored = stored;
            this.value = stored;
        }

        public @Nullable V get() {
            return value;
        }

        public void set(@Nullable V value) {
            this.value = value;
        }
    }

    private final Store store;
    private final Map<String, Cell<?>> cells = new LinkedHashMap<>();

    public Draft(Store store) {
        this.store = store;
    }

    @SuppressWarnings("unchecked") // A key's text always comes with the same type.
    public <V> Cell<V> cell(Key<V> key) {
        return (Cell<V>) cells.computeIfAbsent(key.text(), text -> new Cell<>(key, store.get(key)));
    }

    /** Spares the store a look for a key that was made from a number never used before. */
    public <V> void knownAbsent(Key<V> key) {
        cells.putIfAbsent(key.text(), new Cell<>(key, null));
    }

    public <V> @Nullable V get(Key<V> key) {
        return cell(key).get();
    }

    public <V> void put(Key<V> key, V value) {
        cell(key).set(value);
    }

    public void delete(Key<?> key) {
        cell(key).set(null);
    }

    /** The entries that end up different from what is stored. */
    public List<Write> writes() {
        List<Write> writes = new ArrayList<>();
        for (Cell<?> cell : cells.values()) {
            if (!Objects.equals(cell.stored, cell.value)) {
                writes.add(new Write(cell.key, cell.value));
            }
        }
        return writes;
    }
}
