package dev.berth.worker.decider.run;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.StepRef;
import org.jspecify.annotations.Nullable;

/** What a step is given to work with. */
public record Turn(Workspace workspace, OpenRun run, int index) {
    public StepRef ref() {
        return new StepRef(run.number(), index);
    }

    public Inventory inventory() {
        return run.inventory();
    }

    public Machines machines() {
        return inventory().machines();
    }

    /** The machine, if it exists and this step is the one at work on it. */
    public @Nullable Machine held(MachineId id) {
        Machine machine = machines().find(id);
        return machine != null && ref().equals(machine.status().step()) ? machine : null;
    }

    /** Whether the provider has been called for this step. */
    public boolean hasAsked() {
        return run.flight(index) != null;
    }

    /** How many of its calls in a row have met a passing failure. */
    public int failures() {
        Flight flight = run.flight(index);
        return flight == null ? 0 : flight.failures();
    }

    public @Nullable UnitName unit() {
        Subject subject = run.step(index).subject();
        return subject == null ? null : subject.unit();
    }
}
