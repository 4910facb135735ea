package dev.berth.gateway.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** The store at one moment. Scans work with the rest of each key, after the prefix. */
public final class Snapshot implements AutoCloseable {
    private final RocksDB database;
    private final org.rocksdb.Snapshot moment;
    private final ReadOptions options;

    Snapshot(RocksDB database) {
        this.database = database;
        moment = database.getSnapshot();
        options = new ReadOptions().setSnapshot(moment);
    }

    public byte @Nullable [] get(Key key) {
        try {
            return database.get(options, key.bytes);
        } catch (RocksDBException e) {
            throw Store.failure(e);
        }
    }

    /** Visits entries in order, from {@code from} on, until the visitor answers false. */
    public void scan(Key prefix, Key from, BiPredicate<Key, byte[]> visitor) {
        try (Cursor cursor = new Cursor(prefix)) {
            Key rest = cursor.seek(from);
            while (rest != null && visitor.test(rest, cursor.iterator.value())) {
                rest = cursor.next();
            }
        }
    }

    public List<Key> keys(Key prefix) {
        List<Key> keys = new ArrayList<>();
        scan(prefix, Key.EMPTY, (rest, value) -> keys.add(rest));
        return keys;
    }

    /**
     * Visits the keys that are under every prefix. Each cursor leaps to where the one ahead is, so a rare term beside
     * a common one costs what the rare one does. The visitor can also have the value under the first prefix.
     */
    public void intersect(List<Key> prefixes, Key from, BiPredicate<Key, Supplier<byte[]>> visitor) {
        List<Cursor> cursors = prefixes.stream().map(Cursor::new).toList();
        try {
            int turn = 0;
            int agreed = 1;
            Key candidate = cursors.get(turn).seek(from);
            while (candidate != null) {
                if (agreed < cursors.size()) {
                    turn = (turn + 1) % cursors.size();
                    Key found = cursors.get(turn).seek(candidate);
                    agreed = candidate.equals(found) ? agreed + 1 : 1;
                    candidate = found;
                } else {
                    candidate = visitor.test(candidate, cursors.get(0).iterator::value)
                            ? cursors.get(turn).next()
                            : null;
                    agreed = 1;
                }
            }
        } finally {
            cursors.forEach(Cursor::close);
        }
    }

    @Override
    public void close() {
        options.close();
        database.releaseSnapshot(moment);
    }

    private final class Cursor implements AutoCloseable {
        private final Key prefix;
        private final Slice end;
        private final ReadOptions bounded;
        private final RocksIterator iterator;

        Cursor(Key prefix) {
            this.prefix = prefix;
            end = new Slice(prefix.end().bytes);
            bounded = new ReadOptions().setSnapshot(moment).setIterateUpperBound(end);
            iterator = database.newIterator(bounded);
        }

        @Nullable
        Key seek(Key rest) {
            iterator.seek(prefix.then(rest).bytes);
            return current();
        }

        @Nullable
        Key next() {
            iterator.next();
            return current();
        }

        private @Nullable Key current() {
            if (iterator.isValid()) {
                byte[] key = iterator.key();
                return new Key(Arrays.copyOfRange(key, prefix.bytes.length, key.length));
            }
            try {
                iterator.status();
                return null;
            } catch (RocksDBException e) {
                throw Store.failure(e);
            }
        }

        @Override
        public void close() {
            iterator.close();
            bounded.close();
            end.close();
        }
    }
}
