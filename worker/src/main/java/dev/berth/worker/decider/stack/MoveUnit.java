package dev.berth.worker.decider.stack;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.work.AwaitMachine;
import dev.berth.worker.decider.work.Removals;
import dev.berth.worker.decider.work.RemoveMachine;
import dev.berth.worker.decider.work.RemoveMachine.Option;
import java.util.Set;

/**
 * Moves a unit once its new machine is running, and then removes the old one. If the new one fails, the unit stays.
 *
 * @param made whether the new machine was made for this move, and so goes if the move does not happen
 */
public record MoveUnit(UnitName unit, MachineId machine, boolean made, boolean rolling) implements Work {
    @Override
    public Progress advance(Turn turn) {
        Inventory inventory = turn.inventory();
        Machine next = turn.machines().find(machine);
        MachineId old = inventory.applications().machineOf(unit);
        if (old == null) {
            return made ? new Progress.Become(new RemoveIfVacant(machine)) : Progress.DONE;
        }
        if (next == null) {
            return new Progress.Failed(turn.machines().notFound(machine));
        }
        Status.Trouble trouble = next.status().trouble();
        if (made && next.state() == MachineState.FAILED && trouble != null) {
            Fault cause = trouble.fault();
            return new Progress.Failed(
                    cause.withMessage("cannot create the machine for unit " + unit + ": " + cause.message()));
        }
        return AwaitMachine.unlessRunning(turn, next).orElseGet(() -> {
            inventory.applications().moveUnit(unit, machine);
            turn.run().describe(turn.index(), subject -> subject.on(machine));
            RemoveIfVacant.remember(
                    inventory,
                    inventory.stacks().members(ReplaceUnit.stackOf(turn)),
                    ResourceType.UNIT,
                    unit.toString(),
                    old);
            return new Progress.Become(new RemoveIfVacant(old));
        });
    }

    @Override
    public Fault failed(Turn turn, Fault fault) {
        if (rolling) {
            turn.inventory().stacks().halt(ReplaceUnit.stackOf(turn), unit.application());
        }
        Machine unused = made ? turn.machines().find(machine) : null;
        if (unused != null && new Removals(turn.run()).isVacant(unused)) {
            turn.workspace()
                    .runner()
                    .cleanUp(turn.run(), new RemoveMachine(machine, Set.of(Option.UNDO, Option.AND_VACANT_HOST)));
        }
        return fault;
    }
}
