package dev.berth.gateway.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.gather.Tally;
import dev.berth.gateway.store.Batch;
import dev.berth.gateway.store.Key;
import dev.berth.gateway.store.Store;
import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.result.Result.Resubmitted;
import dev.berth.schemas.result.ResultKey;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.text.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies results to the view. Each commit holds the offsets that it reaches, so no record is applied twice. */
public final class ViewWriter {
    private static final Logger LOG = LoggerFactory.getLogger(ViewWriter.class);

    private final Batch batch;
    private final Map<Integer, Long> offsets = new HashMap<>();
    private final Map<Key, Gathering> gatherings = new HashMap<>();
    private final Headcounts headcounts;
    private List<Change> changes = new ArrayList<>();

    public ViewWriter(Store store) {
        batch = new Batch(store);
        headcounts = new Headcounts(batch);
    }

    /** Where a partition's unread records start, if any of it has been read. */
    public OptionalLong offset(int partition) {
        byte[] stored = batch.get(Layout.OFFSETS.number(partition));
        return stored == null ? OptionalLong.empty() : OptionalLong.of(Longs.fromByteArray(stored));
    }

    public void advance(int partition, long nextOffset) {
        offsets.put(partition, nextOffset);
    }

    /** Applies one record. One that cannot be read is passed over, since stopping would stop every gateway. */
    public void apply(int partition, long offset, byte[] key, byte @Nullable [] value) {
        try {
            apply(new Change.Source(partition, offset), ResultKey.parse(new String(key, UTF_8)), value);
        } catch (UncheckedIOException | IllegalArgumentException | IndexOutOfBoundsException | NullPointerException e) {
            LOG.error(
                    "Passing over the unreadable result at offset {} of partition {}: {}",
                    offset,
                    partition,
                    e.toString());
        }
        advance(partition, offset + 1);
    }

    /** Returns what the records since the last call have changed about requests. */
    public List<Change> commit() {
        write();
        List<Change> committed = changes;
        changes = new ArrayList<>();
        return committed;
    }

    private void apply(Change.Source source, ResultKey key, byte @Nullable [] value) {
        String model = key.model();
        switch (key.kind()) {
            case MODEL -> replace(Layout.MODELS.text(model), value, "model", ModelView.class);
            case APPLICATION ->
                replace(Layout.applications(model).text(key.name()), value, "application", ApplicationView.class);
            case MACHINE -> applyMachine(model, Layout.machine(new MachineId(key.name())), value);
            case REQUEST -> applyRun(source, model, Long.parseLong(key.name()), value);
            case ITEMS -> {
                // Items go with their run's own tombstone.
                if (value != null) {
                    applyItems(source, model, key.name(), value);
                }
            }
            case VERDICT -> {
                if (value != null) {
                    Resubmitted verdict = Json.read(value, Resubmitted.class);
                    changes.add(new Change(source, new RequestName(model, verdict.id()), verdict.run(), verdict, null));
                }
            }
        }
    }

    private void replace(Key key, byte @Nullable [] result, String field, Class<?> type) {
        if (result == null) {
            batch.delete(key);
        } else {
            batch.put(key, ResultReader.part(result, field, type).json());
        }
    }

    private void applyMachine(String model, Key id, byte @Nullable [] result) {
        var machine = result == null ? null : ResultReader.part(result, "machine", MachineTerms.class);
        List<Key> indexes = machine == null ? List.of() : machine.value().indexes(model);
        Key key = Layout.machines(model).then(id);

        byte[] stored = batch.get(key);
        List<Key> oldIndexes = List.of();
        if (stored != null) {
            MachineTerms old = Json.read(stored, MachineTerms.class);
            oldIndexes = old.indexes(model);
            headcounts.add(model, old, -1);
        }
        reindex(id, oldIndexes, indexes);
        if (machine == null) {
            batch.delete(key);
        } else {
            batch.put(key, machine.json());
            headcounts.add(model, machine.value(), 1);
        }
    }

    private void applyRun(Change.Source source, String model, long number, byte @Nullable [] result) {
        RequestChanged run = result == null ? null : Json.read(result, RequestChanged.class);
        Key key = Layout.runs(model).then(Layout.run(number));
        byte[] stored = batch.get(key);
        RunTerms old = stored == null ? null : Json.read(stored, RunTerms.class);
        reindex(Layout.run(number), old == null ? List.of() : old.indexes(model), RunTerms.indexes(run));
        if (stored != null && old != null && old.state().isFinal()) {
            countActivity(Json.read(stored, RequestChanged.class), -1);
        }
        countActivity(run, 1);
        if (result == null || run == null) {
            batch.delete(key);
            forgetItems(model, number);
        } else {
            batch.put(key, result);
            Gathering gathering = run.state().isFinal() ? gatherings.get(Layout.tally(model, number)) : null;
            byte[] summary = gathering == null ? null : gathering.summary(run);
            changes.add(new Change(source, new RequestName(model, run.id()), number, run, summary));
        }
    }

    private void countActivity(@Nullable RequestChanged run, int weight) {
        if (run != null && run.state().isFinal()) {
            Key key = Layout.tally(run.model(), run.run());
            Gathering gathering = gatherings.get(key);
            Tally.Saved tally = gathering == null ? Runs.tally(batch.get(key)) : gathering.tally();
            Activity.count(batch, run, tally.succeeded(), weight);
        }
    }

    private void applyItems(Change.Source source, String model, String runAndChunk, byte[] result) {
        int slash = runAndChunk.indexOf('/');
        long run = Long.parseLong(runAndChunk.substring(0, slash));
        String id = ResultReader.part(result, "id", String.class).value();
        var items = ResultReader.parts(result, "items", Item.class);
        ItemRows.write(batch, model, run, Integer.parseInt(runAndChunk.substring(slash + 1)), items);
        items.forEach(gatherings.computeIfAbsent(Layout.tally(model, run), key -> new Gathering(batch.get(key)))::add);
        changes.add(new Change(source, new RequestName(model, id), run, null, null));
    }

    private void forgetItems(String model, long run) {
        Key tally = Layout.tally(model, run);
        if (gatherings.containsKey(tally)) {
            // A scan finds only what is committed. Applying this tombstone again after a crash is harmless.
            write();
        }
        batch.delete(tally);
        for (Item.State state : Item.State.values()) {
            batch.deleteCommitted(Layout.items(model, run, state));
        }
    }

    private void reindex(Key row, List<Key> before, List<Key> after) {
        Set<Key> left = before.isEmpty() ? Collections.emptySet() : new HashSet<>(before);
        for (Key index : after) {
            if (!left.remove(index)) {
                batch.put(index.then(row), Layout.NO_VALUE);
            }
        }
        left.forEach(index -> batch.delete(index.then(row)));
    }

    private void write() {
        gatherings.forEach((key, gathering) -> batch.put(key, Json.write(gathering.tally())));
        headcounts.write();
        offsets.forEach((partition, offset) -> batch.put(Layout.OFFSETS.number(partition), Longs.toByteArray(offset)));
        batch.commit();
        gatherings.clear();

        offsets.clear();
    }
}
