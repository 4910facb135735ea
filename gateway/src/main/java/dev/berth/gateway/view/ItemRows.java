package dev.berth.gateway.view;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.berth.gateway.store.Batch;
import dev.berth.gateway.store.Key;
import dev.berth.gateway.store.Snapshot;
import dev.berth.schemas.summary.Item;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A run's items. They arrive in chunks and in any order, and are read in order of index. So a chunk is cut by
 * bucket of indexes: it takes few writes, and a page reads only its own buckets.
 */
final class ItemRows {
    private static final int BUCKET = 128;

    private ItemRows() {}

    static void write(Batch batch, String model, long run, int chunk, List<ResultReader.Part<Item>> items) {
        record Slice(Item.State state, int bucket) {}
        Map<Slice, ByteArrayDataOutput> slices = new HashMap<>();
        for (var item : items) {
            int index = item.value().index();
            ByteArrayDataOutput out = slices.computeIfAbsent(
                    new Slice(item.value().state(), index / BUCKET), slice -> ByteStreams.newDataOutput());
            out.writeInt(index);
            out.writeInt(item.json().length);
            out.write(item.json());
        }
        slices.forEach((slice, out) -> batch.put(
                Layout.items(model, run, slice.state()).number(slice.bucket()).number(chunk), out.toByteArray()));
    }

    /** Offers the page the items in those states whose index is above {@code after}. */
    static void read(Snapshot snapshot, String model, long run, List<Item.State> states, int after, JsonPage page) {
        NavigableMap<Integer, byte[]> found = new TreeMap<>();
        for (Item.State state : states) {
            found.putAll(readEnough(snapshot, Layout.items(model, run, state), after, page));
        }
        for (var item : found.entrySet()) {
            if (!page.offer(item.getKey().toString(), item::getValue)) {
                return;
            }
        }
    }

    /** Whole buckets, until they hold more than the page can take. */
    private static Map<Integer, byte[]> readEnough(Snapshot snapshot, Key prefix, int after, JsonPage page) {
        Map<Integer, byte[]> found = new HashMap<>();
        var read = new Object() {
            long bucket = -1;
            long bytes;
        };
        snapshot.scan(prefix, Key.EMPTY.number((after + 1L) / BUCKET), (key, slice) -> {
            if (key.firstNumber() != read.bucket && page.isOverfilledBy(found.size(), read.bytes)) {
                return false;
            }
            read.bucket = key.firstNumber();
            for (ByteBuffer in = ByteBuffer.wrap(slice); in.hasRemaining(); ) {
                int index = in.getInt();
                byte[] json = new byte[in.getInt()];
                in.get(json);
                if (index > after) {
                    found.put(index, json);
                    read.bytes += json.length;
                }
            }
            return true;
        });
        return found;
    }
}
