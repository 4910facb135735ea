package dev.berth.worker.decider.run;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import org.jspecify.annotations.Nullable;

/** What a step's item is about. A step without one is reported only through those that depend on it. */
public record Subject(@Nullable MachineId machine, @Nullable UnitName unit) {
    public static final Subject NOTHING = new Subject(null, null);

    public static Subject of(MachineId machine) {
        return new Subject(machine, null);
    }
}
