package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.result.PlanFacts;
import dev.berth.schemas.summary.Steps;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.state.Table;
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
        } else if (steps.delete() + steps.replace() > 0 || !placements.isEmpty()) {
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

    private static boolean isOver(Inventory inventory, Stack.Member member, boolean succeeded) {
        MachineId machine = member.machine();
        if (machine == null) {
            return inventory.applications().find(member.name()) == null;
        }
        return inventory.machines().find(machine) == null || (succeeded && member.type() == ResourceType.UNIT);
    }
}
