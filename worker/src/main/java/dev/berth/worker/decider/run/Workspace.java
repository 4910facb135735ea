package dev.berth.worker.decider.run;

import dev.berth.worker.action.Action;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.state.Counters;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.decider.state.Store;
import dev.berth.worker.decider.state.Timers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** Everything that one decision reads and changes. Dropping it leaves no trace; closing it gives the decision. */
public final class Workspace {
    /** The partition's counters. */
    public enum Count {
        LAST_RUN,
        LAST_EXPIRED_RUN,
        NEXT_ABANDONED
    }

    private static final Key<Counters.Values> COUNTERS = Key.of(Counters.Values.class, "partition");

    private final DeciderSettings settings;
    private final long now;
    private final LongConsumer blame;
    private final Draft draft;
    private final Timers timers;
    private final Counters<Count> counters;
    private final Runs runs;
    private final Runner runner;
    private final Dispatcher dispatcher;
    private final Abandoned abandoned;
    private final Map<ModelRef, Inventory> inventories = new LinkedHashMap<>();
    private final Map<String, Window> windows = new HashMap<>();
    private final List<Publication> notes = new ArrayList<>();

    /** {@code blame} hears which run is being worked on, so that the right one fails if a bug throws. */
    public Workspace(DeciderSettings settings, Store store, long now, LongConsumer blame) {
        this.settings = settings;
        this.now = now;
        this.blame = blame;
        draft = new Draft(store);
        timers = new Timers(draft);
        counters = new Counters<>(Count.class, draft.get(COUNTERS));
        runs = new Runs(this);
        runner = new Runner(this);
        dispatcher = new Dispatcher(this);
        abandoned = new Abandoned(this);
    }

    public DeciderSettings settings() {
        return settings;
    }

    /** The worker's clock, in epoch milliseconds. */
    public long now() {
        return now;
    }

    public Draft draft() {
        return draft;
    }

    public Timers timers() {
        return timers;
    }

    public Counters<Count> counters() {
        return counters;
    }

    public Runs runs() {
        return runs;
    }

    public Runner runner() {
        return runner;
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    public Abandoned abandoned() {
        return abandoned;
    }

    public Inventory inventory(ModelRef model) {
        return inventories.computeIfAbsent(model, absent -> new Inventory(draft, timers, model));
    }

    public Window window(String model) {
        return windows.computeIfAbsent(model, absent -> new Window(draft, model));
    }

    /** Publishes a record that is about no resource and no open run. */
    public void publish(Publication publication) {
        notes.add(publication);
    }

    public void blame(long run) {
        blame.accept(run);
    }

    /** A request's end comes after its effects, so whoever has seen the one has seen the other. */
    public Decision close() {
        runner.settle();
        List<Action> actions = dispatcher.close();
        List<Publication> results = new ArrayList<>(notes);
        runs.opened().forEach(run -> run.report().publishStart(results::add));
        inventories.values().forEach(inventory -> inventory.close(results::add));
        runs.opened().forEach(run -> run.report().publishItemsAndEnd(results::add));
        runs.save();
        windows.values().forEach(Window::save);
        draft.cell(COUNTERS).set(counters.snapshot());
        return new Decision(draft.writes(), actions, results, timers.changes());
    }
}
