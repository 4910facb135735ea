package dev.berth.worker.decider;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Runner;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Store;
import dev.berth.worker.decider.state.Timers;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns one input into one decision. It has no clock, thread or I/O, and changes nothing itself.
 *
 * <p>If deciding throws, that decision is dropped, the request being worked on is failed in a decision of its own, and
 * the input is tried again without it.
 */
public final class Decider {
    /** Where decisions go. */
    public interface Outlet {
        /** Serialises and checks the decision, changing nothing. Running the result makes it so. */
        Runnable prepare(Decision decision);

        void reportBug(RuntimeException bug);
    }

    private static final int MAX_BUGS_PER_INPUT = 16;
    private static final long POSTPONE_MILLIS = 60_000;

    private final DeciderSettings settings;
    private final Store store;
    private final Outlet outlet;
    private long blamed;

    public Decider(DeciderSettings settings, Store store, Outlet outlet) {
        this.settings = settings;
        this.store = store;
        this.outlet = outlet;
    }

    /** When each of the partition's timers is due, for whoever takes it over. */
    public Map<Long, Long> timers() {
        return new Timers(new Draft(store)).all();
    }

    public void decide(Input input, long now) {
        Supplier<Workspace> workspaces = () -> new Workspace(settings, store, now, run -> blamed = run);
        Set<Long> stopped = new HashSet<>();
        for (int bugs = 0; bugs < MAX_BUGS_PER_INPUT; bugs++) {
            blamed = 0;
            RuntimeException bug = attempt(() -> handle(input, workspaces));
            if (bug == null) {
                return;
            }
            Fault fault = Fault.of(
                            ErrorCode.INTERNAL,
                            "a fault in Berth stopped this request: "
                                    + bug.getClass().getSimpleName())
                    .withHint("the worker's log has the details");
            long culprit = blamed;
            OpenRun run = culprit == 0 ? null : workspaces.get().runs().find(culprit);
            if (run == null || run.hasEnded()) {
                attempt(() -> giveUp(input, fault, workspaces));
                return;
            }
            if (!stopped.add(culprit) || attempt(() -> on(workspaces.get(), culprit, fault, Runner::stop)) != null) {
                attempt(() -> on(workspaces.get(), culprit, fault, Runner::breakOff));
            }
        }
        attempt(() -> giveUp(input, Fault.of(ErrorCode.INTERNAL, "a fault in Berth stopped this request"), workspaces));
    }

    private static Workspace handle(Input input, Supplier<Workspace> workspaces) {
        if (input instanceof Input.Submitted submitted) {
            return new Admission(workspaces).submit(submitted);
        }
        if (input instanceof Input.Malformed malformed) {
            return new Admission(workspaces).refuse(malformed);
        }
        if (input instanceof Input.Answered answered) {
            return Outcomes.apply(workspaces.get(), answered);
        }
        return Alarms.ring(workspaces, ((Input.TimerDue) input).timer());
    }

    /** No stored run is to blame. A lost outcome is asked for again, like any silence. */
    private static Workspace giveUp(Input input, Fault fault, Supplier<Workspace> workspaces) {
        if (input instanceof Input.Submitted submitted) {
            return new Admission(workspaces).fail(submitted, fault);
        }
        Workspace workspace = workspaces.get();
        if (input instanceof Input.TimerDue due && workspace.timers().get(due.timer()) != Timers.NEVER) {
            workspace.timers().set(due.timer(), workspace.now() + POSTPONE_MILLIS);
        }
        return workspace;
    }

    private interface Remedy {
        void apply(Runner runner, OpenRun run, Fault fault);
    }

    private static Workspace on(Workspace workspace, long run, Fault fault, Remedy remedy) {
        remedy.apply(workspace.runner(), requireNonNull(workspace.runs().find(run)), fault);
        return workspace;
    }

    /** Returns what was thrown, if anything was, in which case nothing has changed. */
    private @Nullable RuntimeException attempt(Supplier<Workspace> deciding) {
        Runnable commit;
        try {
            commit = outlet.prepare(deciding.get().close());
        } catch (Store.Unreadable fatal) {
            throw fatal;
        } catch (RuntimeException bug) {
            outlet.reportBug(bug);
            return bug;
        }
        commit.run();
        return null;
    }
}
