package dev.berth.worker.decider.stack;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.inventory.Applications;
import org.jspecify.annotations.Nullable;

/**
 * Where a unit is to go: on, or in a new container on the top-level host of, a machine or another unit's machine. With
 * neither, that is a new machine. Another unit's machine is looked up only when it is needed, since it may be moving.
 */
public record Destination(
        @Nullable ContainerType container,
        @Nullable MachineId machine,
        @Nullable UnitName beside) {
    Placement placement(Applications applications) {
        MachineId anchor = beside == null ? machine : applications.machineOf(beside);
        if (beside != null && anchor == null) {
            throw new Refusal(
                    ErrorCode.UNIT_NOT_FOUND, "unit " + beside + ", which it is placed with, has been removed");
        }
        if (container != null) {
            return new Placement.InContainer(container, anchor == null ? null : anchor.root());
        }
        return anchor == null ? new Placement.Anywhere() : new Placement.OnMachine(anchor);
    }
}
