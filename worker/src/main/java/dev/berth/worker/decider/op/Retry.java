package dev.berth.worker.decider.op;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.PlanFacts;
import dev.berth.schemas.result.Result;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Runs;
import dev.berth.worker.decider.run.Step;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.work.AwaitMachine;
import dev.berth.worker.decider.work.CreateMachine;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.NeverPlaced;
import dev.berth.worker.decider.work.Placer;
import dev.berth.worker.decider.work.Removals;
import dev.berth.worker.decider.work.RemoveMachine;
import org.jspecify.annotations.Nullable;

/**
 * A new request over another's failed items. Retrying a request that has been retried goes on from its latest retry,
 * so that no item is ever made twice.
 */
final class Retry {
    private Retry() {}

    static void compile(OpenRun run, Op.Retry op) {
        Runs runs = run.workspace().runs();
        OpenRun earlier = runs.get(run.heading().model(), op.request());
        while (earlier.marks().get(OpenRun.Mark.RETRIED_BY) != 0) {
            earlier = requireNonNull(runs.find(earlier.marks().get(OpenRun.Mark.RETRIED_BY)));
        }
        checkRetryable(run, earlier);
        if (earlier.marks().get(OpenRun.Mark.FAILED_ITEMS) == 0) {
            run.outline(outline -> outline.saying("nothing to do: request " + op.request() + " has no failed items"));
            return;
        }
        Result.Task task = requireNonNull(earlier.outline().task());
        run.outline(outline -> outline.doing(task));
        Op leftover = runs.op(earlier.number()).get();
        if (!earlier.outline().atomic()
                && (leftover == null || leftover instanceof Op.AddMachines || leftover instanceof Op.AddUnits)) {
            Placer placer = new Placer(run);
            earlier.steps()
                    .filter(step -> step.subject() != null && step.fault() != null)
                    .forEach(step -> again(run, placer, step));
        }
        if (leftover != null) {
            Ops.compile(run, leftover);
        }
        earlier.marks().set(OpenRun.Mark.RETRIED_BY, run.number());
    }

    private static void checkRetryable(OpenRun run, OpenRun earlier) {
        String id = earlier.heading().id();
        if (!earlier.hasEnded()) {
            throw Fault.of(ErrorCode.REQUEST_RUNNING, "request " + id + " has not ended")
                    .withHint("wait for it with: berth request " + id + " --wait -m "
                            + run.heading().model())
                    .refusal();
        }
        if (!run.inventory().ref().equals(earlier.outline().model())) {
            throw new Refusal(ErrorCode.REQUEST_NOT_FOUND, "request " + id + " was for an earlier model of this name");
        }
        PlanFacts plan = earlier.outline().plan();
        Stack stack = plan == null ? null : run.inventory().stacks().find(plan.stack());
        if (plan != null
                && earlier.marks().get(OpenRun.Mark.FAILED_ITEMS) > 0
                && (stack == null || stack.run() != earlier.number())) {
            throw new Refusal(
                    ErrorCode.STALE_REVISION,
                    "stack " + plan.stack() + " has been applied or destroyed since request " + id);
        }
    }

    private static void again(OpenRun run, Placer placer, Step step) {
        Subject subject = requireNonNull(step.subject());
        Work work = step.work();
        try {
            if (work instanceof CreateMachine || work instanceof AwaitMachine) {
                checkUnitRemains(run, subject.unit());
                placer.revive(requireNonNull(work.machine()), subject);
            } else if (work instanceof RemoveMachine removal) {
                removeAgain(run, removal, subject, requireNonNull(step.fault()));
            } else if (!(work instanceof NeverPlaced)) {
                run.refuse(work, subject, requireNonNull(step.fault()));
            }
        } catch (Refusal refusal) {
            run.refuse(work, subject, refusal.fault());
        }
    }

    private static void checkUnitRemains(OpenRun run, @Nullable UnitName unit) {
        if (unit != null && run.inventory().applications().machineOf(unit) == null) {
            throw new Refusal(ErrorCode.UNIT_NOT_FOUND, "unit " + unit + " has been removed since");
        }
    }

    private static void removeAgain(OpenRun run, RemoveMachine removal, Subject subject, Fault earlier) {
        new Gate(run).checkUnblocked(BlockLevel.REMOVE_OBJECT);
        if (earlier.code() == ErrorCode.MACHINE_NOT_FOUND) {
            // A machine that has the id now is not the one that the sender meant.
            throw earlier.refusal();
        }
        Machine machine = run.inventory().machines().find(removal.machine());
        if (machine == null) {
            run.add(removal, subject);
        } else {
            new Removals(run).remove(machine, removal.options(), subject);
        }
    }
}
