package dev.berth.worker.decider.run;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.StepKind;
import dev.berth.worker.decider.inventory.ResourceType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a step's item is about. A step without one is reported only through those that depend on it. */
public record Subject(
        @Nullable MachineId machine,
        @Nullable UnitName unit,
        @Nullable Resource resource,
        @Nullable List<String> drift) {
    /** The resource of a stack that it is, and what is to become of it. */
    public record Resource(StepKind step, ResourceType type, String name, List<Change> changes) {}

    public static final Subject NOTHING = new Subject(null, null, null, null);

    public static Subject of(MachineId machine) {
        return new Subject(machine, null, null, null);
    }

    public static Subject of(UnitName unit, @Nullable MachineId machine) {
        return new Subject(machine, unit, null, null);
    }

    public Subject on(MachineId machine) {
        return new Subject(machine, unit, resource, drift);
    }

    public Subject as(Resource resource) {
        return new Subject(machine, unit, resource, drift);
    }

    public Subject drifted(List<String> drift) {
        return new Subject(machine, unit, resource, drift);
    }
}
