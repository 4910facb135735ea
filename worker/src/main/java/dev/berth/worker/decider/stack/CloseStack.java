package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.result.PlanFacts;
import dev.berth.schemas.summary.Steps;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Step;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.work.Nothing;
import dev.berth.worker.decider.work.RemoveMachine;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The last step on a stack: it forgets what has gone, and records the placements that now hold. */
public record CloseStack(boolean destroying, Map<String, String> placements) implements Work {
    @Override
    public Progress advance(Turn turn) {
        OpenRun run = turn.run();
        Inventory inventory = turn.inventory();
        PlanFacts plan = requireNonNull(run.outline().plan());
        if (inventory.stacks().find(plan.stack()) == null) {
            return Progress.DONE;
        }
        reportQuietFailures(turn);
        boolean succeeded = run.marks().get(OpenRun.Mark.FAILED_ITEMS) == 0;
        if (succeeded) {
            run.leaveForRetry(null);
            placements.forEach((name, placedAs) -> Optional.ofNullable(
                            inventory.applications().find(name))
                    .ifPresent(application -> inventory.applications().put(application.placedAs(placedAs))));
        }
        Steps steps = requireNonNull(plan.steps());
        if (succeeded && destroying) {
            inventory.stacks().remove(plan.stack());
        } else if (steps.create() + steps.delete() + steps.replace() > 0) {
            Table<Stack.Member> members = inventory.stacks().members(plan.stack());
            members.rowsFrom(0)
                    .filter(row -> isOver(inventory, row.value(), succeeded))
                    .forEach(row -> members.remove(row.number()));
        }
        // Whatever else this decision changes must not move the revision on after it has been read.
        if (run.marks().get(OpenRun.Mark.ITEMS) > steps.same()) {
            inventory.revise();
        }
        long revision = inventory.counters().get(Inventory.Count.REVISION);
        run.outline(outline -> outline.planned(new PlanFacts(plan.stack(), revision, steps, List.of())));
        return Progress.DONE;
    }

    @Override
    public Role role() {
        return Role.BARRIER;
    }

    /** The removal of a failed or missing machine has no item, unless it goes wrong. */
    private static void reportQuietFailures(Turn turn) {
        OpenRun run = turn.run();
        for (int index = turn.index() - 1, barriers = 0; barriers < 2; index--) {
            Step step = run.step(index);
            barriers += step.work() instanceof Barrier ? 1 : 0;
            if (step.work() instanceof RemoveMachine removal
                    && step.subject() == null
                    && step.fault() != null
                    && run.marks().get(OpenRun.Mark.FAILED_ITEMS) == 0) {
                run.refuse(new Nothing(), Subject.of(removal.machine()), step.fault());
            }
        }
    }

    private static boolean isOver(Inventory inventory, Stack.Member member, boolean succeeded) {
        MachineId machine = member.machine();
        if (machine == null) {
            return inventory.applications().find(member.name()) == null;
        }
        return inventory.machines().find(machine) == null || (succeeded && member.vacated());
    }
}
