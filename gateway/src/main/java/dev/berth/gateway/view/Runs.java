package dev.berth.gateway.view;

import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.gather.Summaries;
import dev.berth.gateway.gather.Tally;
import dev.berth.gateway.store.Key;
import dev.berth.gateway.store.Snapshot;
import dev.berth.gateway.store.Store;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions about requests. */
public final class Runs {
    /** The cursor that comes before every item. */
    public static final int FIRST_ITEM = -1;

    static final int SUMMARY_ITEMS = 100;
    private static final int SUMMARY_ITEM_BYTES = 512 * 1024;

    private final Store store;

    public Runs(Store store) {
        this.store = store;
    }

    /** The highest run with this id. */
    public Optional<RequestChanged> current(RequestName name) {
        return store.read(snapshot -> {
            List<Key> highest = new ArrayList<>();
            snapshot.scan(Layout.runsWithId(name), Key.EMPTY, (run, nothing) -> !highest.add(run));
            return highest.stream().findFirst().flatMap(run -> find(snapshot, name.model(), run));
        });
    }

    public Optional<RequestChanged> find(String model, long run) {
        return store.read(snapshot -> find(snapshot, model, Layout.run(run)));
    }

    public Summary summary(RequestChanged run, boolean replayed) {
        return store.read(snapshot -> {
            Tally.Saved tally = tally(snapshot.get(Layout.tally(run.model(), run.run())));
            List<Item.State> states = Stream.of(Item.State.values())
                    .filter(state -> (state == Item.State.FAILED ? tally.failed() : tally.succeeded()) > 0)
                    .toList();
            JsonPage items = new JsonPage(SUMMARY_ITEMS, SUMMARY_ITEM_BYTES);
            ItemRows.read(snapshot, run.model(), run.run(), states, FIRST_ITEM, items);
            return Summaries.of(run, tally, items.parse(Item.class), replayed);
        });
    }

    /** The items that have ended, in order of index. */
    public JsonPage items(RequestChanged run, Item.@Nullable State state, int after, int limit) {
        return store.read(snapshot -> {
            JsonPage page = new JsonPage(limit);
            List<Item.State> states = state == null ? List.of(Item.State.values()) : List.of(state);
            ItemRows.read(snapshot, run.model(), run.run(), states, after, page);
            return page;
        });
    }

    /** Whether the model has requests to list, as it does for a while after it is destroyed. */
    public boolean any(String model) {
        return !list(model, null, null, null, 1).parse(Summary.class).items().isEmpty();
    }

    /** Summaries without their items, newest first. */
    public JsonPage list(
            String model, @Nullable RequestState state, @Nullable String id, @Nullable Long after, int limit) {
        List<Key> indexes = new ArrayList<>();
        if (state != null) {
            indexes.add(Layout.runsInState(model, state));
        }
        if (id != null) {
            indexes.add(Layout.runsWithId(new RequestName(model, id)));
        }
        if (indexes.isEmpty()) {
            indexes.add(Layout.runs(model));
        }
        return store.read(snapshot -> {
            JsonPage page = new JsonPage(limit);
            snapshot.intersect(
                    indexes,
                    after == null ? Key.EMPTY : Layout.run(after).next(),
                    (run, value) -> page.offer(Long.toString(Layout.runAt(run)), () -> listed(snapshot, model, run)));
            return page;
        });
    }

    static Tally.Saved tally(byte @Nullable [] stored) {
        return stored == null ? Tally.Saved.EMPTY : Json.read(stored, Tally.Saved.class);
    }

    private static byte[] listed(Snapshot snapshot, String model, Key key) {
        RequestChanged run = find(snapshot, model, key).orElseThrow();
        Tally.Saved tally = tally(snapshot.get(Layout.tally(model, run.run())));
        String next = tally.succeeded() + tally.failed() > 0 ? Integer.toString(FIRST_ITEM) : null;
        return Json.write(Summaries.of(run, tally, new Page<>(List.of(), next), false));
    }

    private static Optional<RequestChanged> find(Snapshot snapshot, String model, Key run) {
        return Optional.ofNullable(snapshot.get(Layout.runs(model).then(run)))
                .map(json -> Json.read(json, RequestChanged.class));
    }
}
