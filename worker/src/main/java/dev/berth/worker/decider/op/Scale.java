package dev.berth.worker.decider.op;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.work.Gate;
import java.time.Instant;
import java.util.List;

/** Bounds and cooldowns are applied here, by the model's one writer, so no number of senders can overshoot them. */
final class Scale {
    private Scale() {}

    static void compile(OpenRun run, Op.Scale op) {
        Applications applications = run.inventory().applications();
        Application application = applications.get(op.application());
        String name = application.name();
        int current = applications.census(name).units();
        long change = target(op, current) - current;
        long now = run.workspace().now();
        Long scaledAt = application.scaledAt();
        long cooledAt = scaledAt == null || op.cooldown() == null
                ? now
                : scaledAt + op.cooldown().toMillis();
        if (change == 0) {
            nothingToDo(run, name + " has " + Spelling.count(current, "unit") + bound(op, current));
        } else if (cooledAt > now) {
            nothingToDo(run, name + " is in its cooldown until " + Instant.ofEpochMilli(cooledAt));
        } else {
            Limits.checkItems(op.units() == null ? "delta" : "units", Math.abs(change));
            if (change > 0) {
                AddUnits.compile(
                        run, new Op.AddUnits(name, (int) change, List.of(), null, null, List.of(), null, null, null));
            } else {
                new Gate(run).checkUnblocked(BlockLevel.REMOVE_OBJECT);
                RemoveUnits.remove(run, applications.leastValued(name, (int) -change));
            }
            if (applications.census(name).units() != current) {
                applications.put(applications.get(name).scaledAt(now));
            }
        }
    }

    private static long target(Op.Scale op, int current) {
        int delta = requireNonNullElse(op.delta(), 0);
        long wanted = op.units() == null ? (long) current + delta : op.units();
        long bounded = Math.max(
                requireNonNullElse(op.min(), 0), Math.min(wanted, requireNonNullElse(op.max(), Integer.MAX_VALUE)));
        // A step out never scales in, nor a step in out, even from beyond the bounds.
        return delta > 0 ? Math.max(bounded, current) : delta < 0 ? Math.min(bounded, current) : bounded;
    }

    private static String bound(Op.Scale op, int current) {
        long wanted = op.units() == null ? (long) current + requireNonNull(op.delta()) : op.units();
        if (wanted == current) {
            return " already";
        }
        return wanted > current
                ? ", and the maximum is " + op.max()
                : ", and the minimum is " + requireNonNullElse(op.min(), 0);
    }

    private static void nothingToDo(OpenRun run, String reason) {
        run.outline(outline -> outline.saying("nothing to do: " + reason));
    }
}
