package dev.berth.worker.decider.inventory;

import static dev.berth.schemas.inventory.MachineState.FAILED;
import static dev.berth.schemas.inventory.MachineState.MISSING;
import static dev.berth.schemas.inventory.MachineState.PENDING;
import static dev.berth.schemas.inventory.MachineState.REMOVING;
import static dev.berth.schemas.inventory.MachineState.RUNNING;

import com.google.common.collect.ImmutableList;
import dev.berth.schemas.inventory.MachineState;

/** Every event that moves a machine: the state that it leads to, and the states that it may come in. */
public enum Lifecycle {
    CAME_UP(RUNNING, PENDING, RUNNING, MISSING),
    DID_NOT_COME_UP(FAILED, PENDING),
    RETRIED(PENDING, FAILED),
    VANISHED(MISSING, RUNNING, MISSING),
    CLAIMED_FOR_REMOVAL(REMOVING, PENDING, RUNNING, FAILED, MISSING, REMOVING);

    private final MachineState to;
    private final ImmutableList<MachineState> from;

    Lifecycle(MachineState to, MachineState... from) {
        this.to = to;
        this.from = ImmutableList.copyOf(from);
    }

    MachineState after(MachineState state) {
        if (!from.contains(state)) {
            throw new IllegalStateException(this + " cannot happen to a machine that is " + state);
        }
        return to;
    }
}
