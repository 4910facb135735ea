package dev.berth.worker.decider.run;

import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.state.Timers;
import java.util.stream.Stream;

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
     * @param looks how often it has been looked for
     * @param goesWithHost whether it is in a machine that Berth would delete, and so is settled once that has been
     */
    public record Entry(ModelRef model, Target target, long dueAt, long quietAt, int looks, boolean goesWithHost) {
        public Entry askedAbout(long now) {
            return new Entry(model, target, now + SETTLE_MILLIS, quietAt, looks + 1, goesWithHost);
        }
    }

    /** An instance that a run let go of with {@code keepInstance}. */
    public record Kept(Token token, long run) {}

    private final Workspace workspace;
    private final Table<Entry> entries;

    Abandoned(Workspace workspace) {
        this.workspace = workspace;
        this.entries = new Table<>(workspace.draft(), "abandoned", Entry.class, 64);
    }

    /** {@code lastCallAt} is the latest that any step might still ask for the token's launch. */
    public long add(ModelRef model, Target target, long lastCallAt) {
        return append(entry(model, target, lastCallAt));
    }

    public Entry entry(ModelRef model, Target target, long lastCallAt) {
        boolean goesWithHost = target.machine()
                .parent()
                .map(workspace.inventory(model).machines()::find)
                .filter(host -> host.status().token() != null
                        && target.hosts().get(target.hosts().size() - 1).ssh() == null)
                .isPresent();
        return new Entry(model, target, workspace.now() + SETTLE_MILLIS, lastCallAt + SETTLE_MILLIS, 0, goesWithHost);
    }

    /** Whether its host has been deleted since. The host's own token then answers for all inside it. */
    public boolean wentWithHost(Entry entry) {
        MachineId host = entry.target().machine().parent().orElse(null);
        return entry.goesWithHost()
                && host != null
                && workspace.inventory(entry.model()).machines().find(host) == null
                && !isKept(entry.model(), host);
    }

    /** Positions are never reused, so a late answer about one cannot clear another token. */
    public long append(Entry entry) {
        long position = workspace.counters().next(Workspace.Count.NEXT_ABANDONED);
        entries.put(position, entry);
        workspace.timers().setNoLaterThan(Timers.SWEEP, entry.dueAt());
        return position;
    }

    /** Notes a member of a launch that its run has stopped asking for, for as long as that run is remembered. */
    public void dropFromLaunch(long run, Target target) {
        dropped(run).put(position(target.token().launch(), target.token().index()), target);
    }

    /** The dropped members of the token's launch. A late call for any member may have made them all. */
    public Stream<Target> droppedWith(long run, Token token) {
        return dropped(run)
                .rowsFrom(position(token.launch(), 0))
                .map(Table.Row::value)
                .takeWhile(member -> member.token().launch() == token.launch());
    }

    public void forgetDropped(long run) {
        dropped(run).clear();
    }

    /** In the order in which they fall due. */
    public Table<Entry> entries() {
        return entries;
    }

    /** Set for a machine removed with {@code keepInstance}, for as long as that request is remembered. */
    public Draft.Cell<Kept> kept(ModelRef model, MachineId machine) {
        return workspace.draft().cell(Key.of(Kept.class, model.uuid() + "/kept/" + machine));
    }

    public boolean isKept(ModelRef model, MachineId machine) {
        return kept(model, machine).get() != null;
    }

    public void forgetKept(ModelRef model, MachineId machine, long run) {
        Draft.Cell<Kept> cell = kept(model, machine);
        Kept kept = cell.get();
        if (kept != null && kept.run() == run) {
            cell.set(null);
        }
    }

    private Table<Target> dropped(long run) {
        return new Table<>(workspace.draft(), "dropped/" + run, Target.class, 64);
    }

    private static long position(long launch, int index) {
        return launch * Window.MAX_SIZE + index;
    }
}
