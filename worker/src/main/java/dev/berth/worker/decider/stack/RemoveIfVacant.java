package dev.berth.worker.decider.stack;

import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.work.Removals;
import dev.berth.worker.decider.work.RemoveMachine;
import java.util.Set;

/** Removes the machine that a unit or container has left, if it was made for that and nothing else is on it. */
public record RemoveIfVacant(MachineId machine) implements Work {
    /** Lists the machine and its hosts in the stack, so that if this apply does not remove them the next one does. */
    static void remember(
            Inventory inventory, Table<Stack.Member> members, ResourceType type, String name, MachineId machine) {
        if (inventory.machines().blueprint(inventory.machines().get(machine)).is(Blueprint.Trait.FOR_TENANT)) {
            members.append(new Stack.Member(type, name, machine, true));
            machine.parent().ifPresent(host -> remember(inventory, members, type, name, host));
        }
    }

    @Override
    public Progress advance(Turn turn) {
        Machine left = turn.machines().find(machine);
        return left != null && new Removals(turn.run()).isVacant(left)
                ? new Progress.Become(new RemoveMachine(machine, Set.of(RemoveMachine.Option.AND_VACANT_HOST)))
                : Progress.DONE;
    }
}
