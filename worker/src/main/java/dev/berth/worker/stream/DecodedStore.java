package dev.berth.worker.stream;

import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Store;
import java.util.Iterator;
import java.util.LinkedHashMap;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** A task's store, with the entries in recent use kept decoded. It lives no longer than its task, so it is never stale. */
final class DecodedStore implements Store {
    private static final int CAPACITY_BYTES = 8 << 20;
    private static final int OVERHEAD_BYTES = 64;

    private record Entry(@Nullable Object value, int weight) {}

    private final KeyValueStore<String, byte[]> stored;
    private final LinkedHashMap<String, Entry> recent = new LinkedHashMap<>(1024, 0.75f, true);
    private long weight;

    DecodedStore(KeyValueStore<String, byte[]> stored) {
        this.stored = stored;
    }

    @Override
    @SuppressWarnings("unchecked") // A key's text always comes with the same type.
    public <V> @Nullable V get(Key<V> key) {
        Entry entry = recent.get(key.text());
        if (entry != null) {
            return (V) entry.value();
        }
        try {
            byte[] bytes = stored.get(key.text());
            V value = bytes == null ? null : Codec.decode(key, bytes);
            remember(key, value, bytes);
            return value;
        } catch (RuntimeException e) {
            throw new Store.Unreadable(key, e);
        }
    }

    void put(Draft.Write write, byte @Nullable [] bytes) {
        stored.put(write.key().text(), bytes);
        remember(write.key(), write.value(), bytes);
    }

    private void remember(Key<?> key, @Nullable Object value, byte @Nullable [] bytes) {
        Entry entry = new Entry(value, OVERHEAD_BYTES + key.text().length() + (bytes == null ? 0 : bytes.length));
        Entry replaced = recent.put(key.text(), entry);
        weight += entry.weight() - (replaced == null ? 0 : replaced.weight());
        for (Iterator<Entry> oldest = recent.values().iterator(); weight > CAPACITY_BYTES; oldest.remove()) {
            weight -= oldest.next().weight();
        }
    }
}
