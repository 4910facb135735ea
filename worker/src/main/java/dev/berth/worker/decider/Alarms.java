package dev.berth.worker.decider;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.result.ResultKey;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Lease;
import dev.berth.worker.decider.op.Leasing;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Run;
import dev.berth.worker.decider.run.Step;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.decider.state.Timers;
import dev.berth.worker.decider.work.RemoveMachine;
import dev.berth.worker.decider.work.Surveys;
import java.util.function.Supplier;

/** What each timer is for. */
final class Alarms {
    private static final int STEPS_EXPIRED_AT_ONCE = 8192;
    private static final int STEPS_PER_RUN = 16;
    private static final long EXPIRY_PAUSE_MILLIS = 60_000;
    private static final long CATCH_UP_MILLIS = 600_000;
    private static final long LEASE_RECHECK_MILLIS = 10_000;
    private static final long LEASE_LONGEST_RECHECK_MILLIS = 3_600_000;

    private Alarms() {}

    static Workspace ring(Supplier<Workspace> workspaces, long timer) {
        Workspace workspace = workspaces.get();
        if (workspace.timers().get(timer) > workspace.now()) {
            workspace.timers().set(timer, workspace.timers().get(timer));
        } else if (timer == Timers.EXPIRY) {
            forgetOldRuns(workspace);
        } else if (timer == Timers.SWEEP) {
            new Sweeper(workspace).sweep();
        } else if (Timers.isLease(timer)) {
            endLease(workspace, requireNonNull(workspace.draft().get(Lease.key(Timers.run(timer)))));
        } else {
            OpenRun run = requireNonNull(workspace.runs().find(Timers.run(timer)));
            workspace.blame(run.number());
            if (run.stage() == Run.Stage.WAITING
                    && workspace.now() < run.marks().get(OpenRun.Mark.DEADLINE)) {
                return new Admission(workspaces).resume(workspace, run);
            }
            workspace.runner().wake(run);
        }
        return workspace;
    }

    /** The lease is looked at again, ever less often, until nothing of it is left: a block or a fault only delays it. */
    private static void endLease(Workspace workspace, Lease lease) {
        Inventory inventory = workspace.inventory(lease.model());
        if (!Leasing.coversAnything(inventory, lease)) {
            inventory.leases().end(lease);
            return;
        }
        long overdue = workspace.now() - lease.expiresAt();
        long pause = Math.max(LEASE_RECHECK_MILLIS, Math.min(overdue / 2, LEASE_LONGEST_RECHECK_MILLIS));
        boolean blocked = inventory.model().blocking(BlockLevel.REMOVE_OBJECT).isPresent();
        workspace.timers().set(Timers.ofLease(lease.run()), workspace.now() + (blocked ? LEASE_RECHECK_MILLIS : pause));
        if (!blocked && !Leasing.isBeingRemoved(workspace, lease)) {
            Admission.startOwn(workspace, lease.model(), "expire", run -> Leasing.expire(run, lease));
        }
    }

    /** Runs are numbered in order of acceptance, so they expire in order too. */
    private static void forgetOldRuns(Workspace workspace) {
        long now = workspace.now();
        long dueAt = workspace.timers().get(Timers.EXPIRY);
        // After a long stop, what was under way must first end and be heard of, however old it now is.
        boolean wasStopped = now - dueAt > CATCH_UP_MILLIS;
        long horizon = wasStopped ? dueAt - 2 * CATCH_UP_MILLIS : now;
        for (int budget = STEPS_EXPIRED_AT_ONCE; budget > 0; ) {
            OpenRun run = workspace.runs().find(workspace.counters().get(Workspace.Count.LAST_EXPIRED_RUN) + 1);
            long expiresAt = run == null ? Timers.NEVER : run.heading().acceptedAt() + Limits.ID_MEMORY.toMillis();
            if (run == null || expiresAt > horizon || !run.hasEnded()) {
                long pause = wasStopped ? CATCH_UP_MILLIS : EXPIRY_PAUSE_MILLIS;
                workspace.timers().set(Timers.EXPIRY, Math.max(expiresAt, now + pause));
                new Surveys(workspace).forgetOld();
                return;
            }
            budget -= STEPS_PER_RUN + run.size();
            forget(workspace, run);
        }
        workspace.timers().set(Timers.EXPIRY, wasStopped ? dueAt : now);
    }

    private static void forget(Workspace workspace, OpenRun run) {
        String model = run.heading().model();
        run.steps().map(Step::work).forEach(work -> {
            if (work instanceof RemoveMachine removal
                    && removal.options().contains(RemoveMachine.Option.KEEP_INSTANCE)) {
                workspace.abandoned().forgetKept(run.inventory().ref(), removal.machine(), run.number());
            }
        });
        workspace.abandoned().forgetDropped(run.number());
        workspace.publish(Publication.gone(ResultKey.verdict(model, run.number())));
        workspace.publish(Publication.gone(ResultKey.request(model, run.number())));
        for (int chunk = 0; chunk < run.marks().get(OpenRun.Mark.CHUNKS); chunk++) {
            workspace.publish(Publication.gone(ResultKey.items(model, run.number(), chunk)));
        }
        workspace.runs().forget(run);
        workspace.counters().set(Workspace.Count.LAST_EXPIRED_RUN, run.number());
    }
}
