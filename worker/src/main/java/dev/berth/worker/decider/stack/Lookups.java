package dev.berth.worker.decider.stack;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.decider.bundle.Bundle;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the machines that a bundle refers to and does not own. */
final class Lookups {
    private Lookups() {}

    /** At most two, which is enough to know that a lookup is ambiguous. */
    static List<Machine> matching(Inventory inventory, Bundle.Lookup lookup) {
        Stream<MachineId> ids = lookup instanceof Bundle.Lookup.ByLabels labelled
                ? inventory.blueprints().select(labelled.labels(), null)
                : Stream.of(((Bundle.Lookup.ById) lookup).machine());
        return ids.map(inventory.machines()::find)
                .filter(Objects::nonNull)
                .limit(2)
                .toList();
    }

    static MachineId one(Inventory inventory, Bundle.Lookup lookup) {
        List<Machine> found = matching(inventory, lookup);
        if (found.size() == 1) {
            return found.get(0).id();
        }
        Fault fault = lookup instanceof Bundle.Lookup.ById id
                ? inventory.machines().notFound(id.machine())
                : Fault.of(
                        ErrorCode.MACHINE_NOT_FOUND,
                        (found.isEmpty() ? "no" : "more than one") + " machine has these labels");
        throw fault.withField("lookup").refusal();
    }
}
