package dev.berth.worker.stream;

import dev.berth.worker.action.Action;
import dev.berth.worker.decider.Decider;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.decider.state.Store;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Several decisions taken as one, so that an entry which all of them change is serialised and stored once. */
final class Sitting implements Store, Decider.Outlet {
    private static final int MAX_CHANGES = 4096;

    private final Store store;
    private final Decider.Outlet outlet;
    private final Map<String, Draft.Write> writes = new LinkedHashMap<>();
    private final List<Action> actions = new ArrayList<>();
    private final List<Publication> results = new ArrayList<>();
    private final Map<Long, Long> timers = new LinkedHashMap<>();

    Sitting(Store store, Decider.Outlet outlet) {
        this.store = store;
        this.outlet = outlet;
    }

    @Override
    @SuppressWarnings("unchecked") // A key's text always comes with the same type.
    public <V> @Nullable V get(Key<V> key) {
        Draft.Write write = writes.get(key.text());
        return write == null ? store.get(key) : (V) write.value();
    }

    @Override
    public Runnable prepare(Decision decision) {
        return () -> {
            decision.writes().forEach(write -> writes.put(write.key().text(), write));
            actions.addAll(decision.actions());
            results.addAll(decision.results());
            timers.putAll(decision.timers());
        };
    }

    @Override
    public void reportBug(RuntimeException bug) {
        outlet.reportBug(bug);
    }

    boolean isFull() {
        return writes.size() + results.size() >= MAX_CHANGES;
    }

    /** Serialises and checks all of it, changing nothing. */
    Runnable close() {
        return outlet.prepare(new Decision(List.copyOf(writes.values()), actions, results, timers));
    }
}
