package dev.berth.worker.decider.inventory;

import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.placement.Constraints;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.ownership.OwnedFields;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns machines into what users read. User data never leaves the decider this way. */
final class MachineViews {
    private final Inventory inventory;
    private final Map<Long, Map<String, Object>> constraints = new HashMap<>();
    private final Map<Long, Map<String, List<String>>> owners = new HashMap<>();

    MachineViews(Inventory inventory) {
        this.inventory = inventory;
    }

    MachineView of(Machine machine) {
        Blueprint blueprint = inventory.machines().blueprint(machine);
        MachineSpec spec = blueprint.spec();
        Instance instance = machine.status().instance();
        Constraints hardware = instance == null ? null : instance.hardware();
        Status.Trouble trouble = machine.status().trouble();
        Long nextTryAt = trouble == null ? null : trouble.nextTryAt();
        Long leaseRun = blueprint.provenance().lease();
        Lease lease = leaseRun == null ? null : inventory.leases().find(leaseRun);
        OwnedFields fields = blueprint.fields();
        return new MachineView(
                machine.id(),
                machine.id().parent().orElse(null),
                machine.state(),
                instance == null ? null : instance.id(),
                inventory.machines().base(machine),
                spec.image(),
                constraints.computeIfAbsent(
                        machine.blueprint(), number -> spec.constraints().plain()),
                spec.volumes(),
                instance == null ? List.of() : instance.addresses(),
                spec.labels(),
                machine.tenants().units(),
                lease == null ? null : Instant.ofEpochMilli(lease.expiresAt()),
                blueprint.provenance().request(),
                blueprint.is(Blueprint.Trait.PROTECTED),
                spec.zone(),
                hardware == null ? null : hardware.plain(),
                trouble == null ? null : trouble.fault(),
                trouble == null || nextTryAt == null ? null : trouble.attempts(),
                nextTryAt == null ? null : Instant.ofEpochMilli(nextTryAt),
                fields == null ? null : owners.computeIfAbsent(machine.blueprint(), number -> fields.owners()));
    }
}
