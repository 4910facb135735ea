package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.decider.bundle.Bundle;
import dev.berth.worker.decider.bundle.Slot;
import dev.berth.worker.decider.bundle.Spot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The disks that units bring to machines that are not their own. Only a machine that the stack makes can take any. */
final class Storage {
    /** By the spot that names the machine: a declared one, or the unit that it is made for. */
    private final Map<Spot, List<Volume>> brought = new HashMap<>();

    Storage(Plan plan, Bundle bundle, ApplicationPlanner applications, List<Slot> slots) {
        Map<Spot, Spot> joined = new HashMap<>();
        for (Slot slot : slots) {
            if (slot.container() != null
                    || !(slot.spot() instanceof Spot.Declared || slot.spot() instanceof Spot.WithUnit)) {
                continue;
            }
            Spot carrier = joined.getOrDefault(slot.spot(), slot.spot());
            joined.put(new Spot.WithUnit(slot.application(), slot.ordinal()), carrier);
            List<Volume> volumes = applications.volumes(slot.application());
            if (volumes.isEmpty()) {
                continue;
            }
            Bundle.Machine machine = carrier instanceof Spot.Declared declared
                    ? bundle.machines().get(declared.key())
                    : null;
            if (machine != null && (machine.lookup() != null || machine.imported() != null)) {
                plan.fault(requireNonNull(bundle.applications().get(slot.application()))
                        .origin()
                        .locate(Fault.of(
                                        ErrorCode.UNSUPPORTED,
                                        "storage cannot be added to machine " + machine.key()
                                                + ", which this stack does not create")
                                .withField("storage")));
            } else {
                brought.computeIfAbsent(carrier, absent -> new ArrayList<>()).addAll(volumes);
            }
        }
    }

    List<Volume> onDeclared(String key) {
        return brought.getOrDefault(new Spot.Declared(key), List.of());
    }

    List<Volume> onMachineOf(Slot slot) {
        return brought.getOrDefault(new Spot.WithUnit(slot.application(), slot.ordinal()), List.of());
    }
}
