package dev.berth.worker.decider.work;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.work.RemoveMachine.Option;
import java.util.Set;

/** The last step of an atomic run: if any item failed, it removes every machine that the run made. */
public record UndoIfFailed() implements Work {
    @Override
    public Progress advance(Turn turn) {
        OpenRun run = turn.run();
        if (run.marks().get(OpenRun.Mark.FAILED_ITEMS) == 0) {
            return Progress.DONE;
        }
        Removals removals = new Removals(run);
        for (int index = turn.index() - 1; index >= 0; index--) {
            MachineId id = run.step(index).work().machine();
            Machine machine = id == null ? null : turn.machines().find(id);
            if (machine != null && isRemovable(turn, removals, machine)) {
                removals.remove(machine, Set.of(Option.FORCE, Option.UNDO), null);
            }
        }
        turn.workspace().runner().holdBackPublication(run);
        return Progress.DONE;
    }

    @Override
    public Role role() {
        return Role.BARRIER;
    }

    /** What another request has protected inside it keeps it, and its item is then reported as it is. */
    private static boolean isRemovable(Turn turn, Removals removals, Machine machine) {
        try {
            removals.tree(machine).forEach(each -> removals.checkAlone(each, Set.of(Option.FORCE, Option.UNDO)));
            return true;
        } catch (Refusal refusal) {
            turn.run().outline(outline -> outline.noting("not undone: " + refusal.getMessage()));
            return false;
        }
    }
}
