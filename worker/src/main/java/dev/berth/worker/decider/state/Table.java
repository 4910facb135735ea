package dev.berth.worker.decider.state;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sorted map from numbers to values, stored a page at a time, so that a batch of neighbours costs one store
 * operation. It also serves as a queue and as a set with positions. An empty table takes no room, and walking one
 * needs no range scan, which in RocksDB would wade through tombstones.
 */
public final class Table<V> {
    public record Row<V>(long number, V value) {}

    private final Draft draft;
    private final String name;
    private final String scope;
    private final Class<V> type;
    private final int pageSize;
    private Draft.@Nullable Cell<Directory> directory;
    private Draft.@Nullable Cell<Slots<V>> head;
    private Draft.@Nullable Cell<Slots<V>> recent;
    private long recentPage;

    /** The page size is part of the stored format. A full page of the largest values must fit one Kafka record. */
    public Table(Draft draft, String name, Class<V> type, int pageSize) {
        this(draft, name, "", type, pageSize);
    }

    /** The scope ends each key, so that keys differ early and compare quickly. */
    public Table(Draft draft, String name, String scope, Class<V> type, int pageSize) {
        this.draft = draft;
        this.scope = scope;
        this.name = name;
        this.type = type;
        this.pageSize = pageSize;
    }

    /** See {@link Draft#knownAbsent}. */
    public void knownEmpty() {
        draft.knownAbsent(pageKey(0));
    }

    public @Nullable V get(long number) {
        Slots<V> slots = page(number / pageSize).get();
        return slots == null ? null : slots.get((int) (number % pageSize));
    }

    public void put(long number, V value) {
        set(number, value);
    }

    public void remove(long number) {
        set(number, null);
    }

    /** Puts the value after the last one, and returns its number. */
    public long append(V value) {
        Row<V> last = last();
        long number = last == null ? 0 : last.number() + 1;
        put(number, value);
        return number;
    }

    public boolean isEmpty() {
        return head().get() == null;
    }

    /** An upper bound on the size, for choosing between indexes. */
    public long capacity() {
        return isEmpty() ? 0 : (1 + directory().pages()) * pageSize;
    }

    public @Nullable Row<V> first() {
        return ceiling(0);
    }

    public @Nullable Row<V> last() {
        return floor(Long.MAX_VALUE);
    }

    /** The first row at or after the number. */
    public @Nullable Row<V> ceiling(long number) {
        for (long page = pageCeiling(number / pageSize); page >= 0; page = pageCeiling(page + 1)) {
            List<@Nullable V> values = values(page);
            for (int slot = (int) Math.max(0, number - page * pageSize); slot < values.size(); slot++) {
                V value = values.get(slot);
                if (value != null) {
                    return new Row<>(page * pageSize + slot, value);
                }
            }
        }
        return null;
    }

    /** The last row at or before the number. */
    public @Nullable Row<V> floor(long number) {
        for (long limit = number; limit >= 0; ) {
            long page = limit < pageSize ? 0 : Math.max(0, directory().floor(limit / pageSize));
            List<@Nullable V> values = values(page);
            for (int slot = (int) Math.min(values.size() - 1, limit - page * pageSize); slot >= 0; slot--) {
                V value = values.get(slot);
                if (value != null) {
                    return new Row<>(page * pageSize + slot, value);
                }
            }
            limit = page * pageSize - 1;
        }
        return null;
    }

    /** The rows from a number on, read lazily. The table may change meanwhile. */
    public Stream<Row<V>> rowsFrom(long number) {
        return Stream.iterate(ceiling(number), Objects::nonNull, row -> ceiling(row.number() + 1));
    }

    public Stream<Row<V>> rowsDescending() {
        return Stream.iterate(last(), Objects::nonNull, row -> floor(row.number() - 1));
    }

    public Stream<V> values() {
        return rowsFrom(0).map(Row::value);
    }

    public void clear() {
        for (long page = pageCeiling(1); page >= 0; page = pageCeiling(page + 1)) {
            page(page).set(null);
        }
        if (!isEmpty()) {
            directoryCell().set(null);
            head().set(null);
        }
    }

    private void set(long number, @Nullable V value) {
        long page = number / pageSize;
        Draft.Cell<Slots<V>> cell = page(page);
        Slots<V> before = cell.get();
        Slots<V> after = requireNonNullElse(before, Slots.<V>none()).with((int) (number % pageSize), value);
        cell.set(after);
        if (page > 0 && (before == null) != (after == null)) {
            Directory changed = directory().toggle(page);
            directoryCell().set(changed.edges().isEmpty() ? null : changed);
        }
        if ((before == null) != (after == null) && values(0).isEmpty()) {
            head().set(directoryCell().get() == null ? null : Slots.none());
        }
    }

    private long pageCeiling(long page) {
        return page == 0 ? 0 : directory().ceiling(page);
    }

    private List<@Nullable V> values(long page) {
        Slots<V> slots = page(page).get();
        return slots == null ? List.of() : slots.values();
    }

    /** Page 0, which is stored whenever any page is. So a small table is one entry, and an empty one costs one read. */
    private Draft.Cell<Slots<V>> head() {
        if (head == null) {
            head = draft.cell(pageKey(0));
        }
        return head;
    }

    private Draft.Cell<Slots<V>> page(long page) {
        if (page == 0) {
            return head();
        }
        if (recent == null || recentPage != page) {
            recent = draft.cell(pageKey(page));
            recentPage = page;
        }
        return recent;
    }

    private Key<Slots<V>> pageKey(long page) {
        return new Key<>(name + "#" + page + scope, Slots.class, type);
    }

    private Key<Directory> directoryKey() {
        return Key.of(Directory.class, name + "#" + scope);
    }

    private Directory directory() {
        return isEmpty() ? Directory.EMPTY : requireNonNullElse(directoryCell().get(), Directory.EMPTY);
    }

    private Draft.Cell<Directory> directoryCell() {
        if (directory == null) {
            directory = draft.cell(directoryKey());
        }
        return directory;
    }
}
