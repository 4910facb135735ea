package dev.berth.gateway.store;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes that reach the store together. It reads its own writes, and writes only each key's last value. */
public final class Batch {
    private final Store store;
    private Map<Key, byte @Nullable []> changes = new LinkedHashMap<>();

    public Batch(Store store) {
        this.store = store;
    }

    public byte @Nullable [] get(Key key) {
        return changes.containsKey(key) ? changes.get(key) : store.get(key);
    }

    public void put(Key key, byte[] value) {
        changes.put(key, value);
    }

    public void delete(Key key) {
        changes.put(key, null);
    }

    /** Deletes the keys that start so, among those already committed. */
    public void deleteCommitted(Key prefix) {
        store.read(snapshot -> snapshot.keys(prefix)).forEach(rest -> delete(prefix.then(rest)));
    }

    public void commit() {
        store.write(changes);
        changes = new LinkedHashMap<>();
    }
}
