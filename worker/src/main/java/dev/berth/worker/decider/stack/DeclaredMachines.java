package dev.berth.worker.decider.stack;

import dev.berth.schemas.placement.MachineId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which machine each of a bundle's keys means, and which machines make way. Units are planned around this. */
final class DeclaredMachines {
    private final Map<String, MachineId> byKey = new HashMap<>();
    private final Set<MachineId> named = new HashSet<>();
    private final Set<MachineId> going = new HashSet<>();
    private final Map<MachineId, MachineId> successors = new HashMap<>();

    void name(String key, MachineId machine) {
        byKey.put(key, machine);
        named.add(machine);
    }

    void markGoing(MachineId machine, @Nullable MachineId successor) {
        going.add(machine);
        if (successor != null) {
            successors.put(machine, successor);
        }
    }

    /** Null if its entry has a fault. */
    @Nullable
    MachineId machine(String key) {
        return byKey.get(key);
    }

    boolean isNamed(MachineId machine) {
        return named.contains(machine);
    }

    /** Whether the bundle declares or looks up the machine, or a host of it. */
    boolean isInNamed(MachineId machine) {
        return named.contains(machine) || machine.parent().map(this::isInNamed).orElse(false);
    }

    boolean isGoing(MachineId machine) {
        return going.contains(machine);
    }

    /** Whether the machine, or a host of it, is to be replaced or deleted. */
    boolean isInGoing(MachineId machine) {
        return going.contains(machine) || machine.parent().map(this::isInGoing).orElse(false);
    }

    /** The machine that takes this one's place, or else itself. */
    MachineId successor(MachineId machine) {
        return successors.getOrDefault(machine, machine);
    }
}
