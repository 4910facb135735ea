package dev.berth.worker.decider.work;

import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/** Publishes a machine whose view has changed though its record has not, as when its lease is renewed. */
public record Republish(MachineId machine) implements Work {
    @Override
    public Progress advance(Turn turn) {
        turn.machines().publish(machine);
        return Progress.DONE;
    }
}
