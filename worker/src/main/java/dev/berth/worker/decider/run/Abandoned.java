package dev.berth.worker.decider.run;

import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.state.Timers;

/**
 * The partition's tokens that nothing should carry any more. Kafka's fencing does not reach a provider, so a create
 * can land after its delete; each token stays here until a listing made well after its last call finds nothing.
 */
public final class Abandoned {
    /** Longer than an action lives, plus the call that it may have begun, plus a provider's lag in showing it. */
    public static final long SETTLE_MILLIS = 7 * Dispatcher.ACTION_LIFE_MILLIS;

    /**
     * One token.
     *
     * @param dueAt when to look for it next
     * @param quietAt from when finding nothing is proof
     */
    public record Entry(ModelRef model, Target target, long dueAt, long quietAt) {}

    private final Workspace workspace;
    private final Table<Entry> entries;

    Abandoned(Workspace workspace) {
        this.workspace = workspace;
        this.entries = new Table<>(workspace.draft(), "abandoned", Entry.class, 64);
    }

    /** {@code lastCallAt} is the latest that any step might still ask for the token's launch. */
    public long add(ModelRef model, Target target, long lastCallAt) {
        return append(new Entry(model, target, workspace.now() + SETTLE_MILLIS, lastCallAt + SETTLE_MILLIS));
    }

    /** Positions are never reused, so a late answer about one cannot clear another token. */
    public long append(Entry entry) {
        long position = workspace.counters().next(Workspace.Count.NEXT_ABANDONED);
        entries.put(position, entry);
        workspace.timers().setNoLaterThan(Timers.SWEEP, entry.dueAt());
        return position;
    }

    /** In the order in which they fall due. */
    public Table<Entry> entries() {
        return entries;
    }

    /** Set for a machine removed with {@code keepInstance}, for as long as that request is remembered. */
    public Draft.Cell<Boolean> kept(ModelRef model, MachineId machine) {
        return workspace.draft().cell(Key.of(Boolean.class, model.uuid() + "/kept/" + machine));
    }
}
