package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Instance;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds machines to the model, within its quota, with the steps that make them. */
public final class Placer {

    private final OpenRun run;
    private final Inventory inventory;
    private final Gate gate;
    private final Set<Long> allowedAgain = new HashSet<>();
    private final IdentityHashMap<Blueprint, Long> numbers = new IdentityHashMap<>();

    public Placer(OpenRun run) {
        this.run = run;
        this.inventory = run.inventory();
        this.gate = new Gate(run);
    }

    /** Adds the machine, pending, and its step. The function gives the step's item, once the id is known. */
    public MachineId make(MachineChecker.Checked checked, Function<MachineId, @Nullable Subject> subject) {
        Blueprint host = checked.host();
        gate.checkQuota(host == null ? 1 : 2);
        MachineId parent = host == null ? checked.parent() : add(host, null, null, id -> null);
        return add(checked.blueprint(), parent, checked.type(), subject);
    }

    /** Adds a machine whose instance exists already, and that Berth will never touch. */
    public void record(Blueprint blueprint, Instance instance) {
        checkUnclaimed(instance.id());
        gate.checkPolicies(blueprint, null);
        gate.checkQuota(1);
        Status status = Status.pending(run.nextStep()).cameUp(instance);
        MachineId id = inventory.machines().addTopLevel(number(blueprint), status, null);
        run.add(new AwaitMachine(id), Subject.of(id));
    }

    /** Makes a failed machine pending again, after any failed machine around it. */
    public void revive(MachineId id, @Nullable Subject subject) {
        List<Machine> failed = new ArrayList<>();
        Machine tenant = inventory.machines().get(id);
        for (Machine machine : inventory.machines().outermostFirst(tenant)) {
            if (machine.state() == MachineState.FAILED) {
                checkPoliciesAgain(machine, tenant);
                failed.add(machine);
            } else {
                machine.checkUsable();
            }
        }
        gate.checkQuota(failed.size());
        for (Machine machine : failed) {
            inventory.machines().setStatus(machine, machine.status().retried(run.nextStep()));
            run.add(new CreateMachine(machine.id()), machine.id().equals(id) ? subject : null);
        }
        if (failed.isEmpty() || !failed.get(failed.size() - 1).id().equals(id)) {
            run.add(new AwaitMachine(id), subject);
        }
    }

    public void checkUnclaimed(String instanceId) {
        MachineId holder = inventory.machines().holderOf(instanceId);
        if (holder != null) {
            throw new Refusal(
                    ErrorCode.INSTANCE_CONFLICT, "instance \"" + instanceId + "\" is already machine " + holder);
        }
    }

    /** The rules and the manager may be others by now. A host that was made for a unit is judged as its application's. */
    private void checkPoliciesAgain(Machine machine, Machine tenant) {
        if (!allowedAgain.contains(machine.blueprint())) {
            Blueprint own = inventory.machines().blueprint(machine);
            Blueprint judged = own.is(Blueprint.Trait.FOR_TENANT) && own.application() == null
                    ? inventory
                            .machines()
                            .blueprint(tenant)
                            .withSpec(own.spec())
                            .without(Blueprint.Trait.PROTECTED)
                    : own;
            gate.checkPolicies(judged, machine.id().containerType().orElse(null));
            allowedAgain.add(machine.blueprint());
        }
    }

    private MachineId add(
            Blueprint blueprint,
            @Nullable MachineId parent,
            @Nullable ContainerType type,
            Function<MachineId, @Nullable Subject> subject) {
        Status pending = Status.pending(run.nextStep());
        MachineId id = parent == null
                ? inventory.machines().addTopLevel(number(blueprint), pending, null)
                : inventory.machines().addContainer(parent, requireNonNull(type), number(blueprint), pending);
        run.add(new CreateMachine(id), subject.apply(id));
        return id;
    }

    // By identity first, since hashing a blueprint for each of 100,000 copies would cost more than adding them.
    private long number(Blueprint blueprint) {
        return numbers.computeIfAbsent(blueprint, inventory.blueprints()::add);
    }
}
