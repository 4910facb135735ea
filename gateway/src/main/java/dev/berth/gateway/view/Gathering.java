package dev.berth.gateway.view;

import dev.berth.gateway.gather.Summaries;
import dev.berth.gateway.gather.Tally;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.text.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run's tally while one batch adds to it. Most runs are small, and end in the batch that brings all their items. */
final class Gathering {
    private static final int MAX_SUMMARY_BYTES = 64 * 1024;

    private final Tally tally;
    /** Null unless these are all of the run's items, and few. */
    private @Nullable List<Item> items;

    private int bytes;

    Gathering(byte @Nullable [] storedTally) {
        tally = new Tally(Runs.tally(storedTally));
        items = storedTally == null ? new ArrayList<>() : null;
    }

    void add(ResultReader.Part<Item> item) {
        tally.add(item.value());
        bytes += item.json().length;
        if (items != null && items.size() < Runs.SUMMARY_ITEMS && bytes < MAX_SUMMARY_BYTES) {
            items.add(item.value());
        } else {
            items = null;
        }
    }

    Tally.Saved tally() {
        return tally.save();
    }

    /** What {@link Runs#summary} will give once the batch is written, if that is small and all of it is at hand. */
    byte @Nullable [] summary(RequestChanged ended) {
        if (items == null) {
            return null;
        }
        items.sort(Comparator.comparingInt(Item::index));
        byte[] json = Json.write(Summaries.of(ended, tally(), new Page<>(items, null), false));
        return json.length <= MAX_SUMMARY_BYTES ? json : null;
    }
}
