package dev.berth.worker.decider.inventory;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import org.jspecify.annotations.Nullable;

/**
 * A machine or container.
 *
 * @param member its position among its blueprint's machines
 * @param listing its place among the clean and empty machines, while it is one
 * @param imported the id of the instance that a stack took over for it
 */
public record Machine(
        MachineId id,
        long blueprint,
        long member,
        Status status,
        Tenants tenants,
        CleanMachines.@Nullable Listing listing,
        @Nullable String imported) {
    public MachineState state() {
        return status.state();
    }

    /** Whether it is running or on its way there. */
    public boolean isUsable() {
        return state() == MachineState.RUNNING || state() == MachineState.PENDING;
    }

    /** Refuses a machine that nothing new can be put on. */
    public void checkUsable() {
        if (!isUsable()) {
            throw new Refusal(
                    ErrorCode.MACHINE_UNAVAILABLE,
                    id.describe() + " is " + (state() == MachineState.REMOVING ? "being removed" : state()));
        }
    }

    Machine disowned() {
        return new Machine(id, blueprint, member, status, tenants, listing, null);
    }

    Machine with(Status status) {
        return new Machine(id, blueprint, member, status, tenants, listing, imported);
    }

    Machine with(Tenants tenants) {
        return new Machine(id, blueprint, member, status, tenants, listing, imported);
    }

    Machine listed(CleanMachines.@Nullable Listing listing) {
        return new Machine(id, blueprint, member, status, tenants, listing, imported);
    }

    Machine rebuilt(long blueprint, long member) {
        return new Machine(id, blueprint, member, status, tenants, listing, imported);
    }
}
