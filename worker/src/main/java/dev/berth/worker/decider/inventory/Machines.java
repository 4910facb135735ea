package dev.berth.worker.decider.inventory;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Instance;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's machines. Every change goes through here, which keeps the counts and indexes true. */
public final class Machines {
    private final Inventory inventory;
    private final Map<String, Table<Machine>> families = new HashMap<>();
    private final Set<MachineId> unpublished = new LinkedHashSet<>();

    Machines(Inventory inventory) {
        this.inventory = inventory;
    }

    public @Nullable Machine find(MachineId id) {
        return family(id.family()).get(id.number());
    }

    public Machine get(MachineId id) {
        Machine machine = find(id);
        if (machine == null) {
            throw notFound(id).refusal();
        }
        return machine;
    }

    public Fault notFound(MachineId id) {
        return Fault.of(ErrorCode.MACHINE_NOT_FOUND, "machine " + id + " not found")
                .withHint("see the model's machines with: berth status -m "
                        + inventory.ref().name());
    }

    public Blueprint blueprint(Machine machine) {
        return inventory.blueprints().get(machine.blueprint());
    }

    /** The detected base of an enlisted host, and otherwise the one asked for. */
    public Base base(Machine machine) {
        Instance instance = machine.status().instance();
        return requireNonNullElse(
                instance == null ? null : instance.base(),
                blueprint(machine).spec().base());
    }

    /** The machines around it, and then itself. */
    public List<Machine> outermostFirst(Machine machine) {
        List<Machine> chain =
                machine.id().parent().map(this::get).map(this::outermostFirst).orElseGet(ArrayList::new);
        chain.add(machine);
        return chain;
    }

    public Stream<Machine> topLevelFrom(long number) {
        return family("").rowsFrom(number).map(Table.Row::value);
    }

    /** The containers directly inside the machine, newest first. */
    public Stream<Machine> containers(Machine host) {
        return host.tenants().issued().keySet().stream()
                .flatMap(type -> containers(host, type).rowsDescending().map(Table.Row::value));
    }

    /** One of the containers directly inside the machine, found without reading the rest. */
    public Optional<Machine> anyContainer(Machine host) {
        return host.tenants().issued().keySet().stream()
                .map(type -> containers(host, type).last())
                .filter(Objects::nonNull)
                .map(Table.Row::value)
                .findFirst();
    }

    /** The machine that has this existing instance, recorded or imported. */
    public @Nullable MachineId holderOf(String instanceId) {
        return holder(instanceId).get();
    }

    public MachineId addTopLevel(long blueprint, Status status, @Nullable String imported) {
        MachineId id = MachineId.topLevel(inventory.counters().next(Inventory.Count.NEXT_MACHINE));
        add(id, blueprint, status, imported);
        return id;
    }

    public MachineId addContainer(MachineId parent, ContainerType type, long blueprint, Status status) {
        Machine host = get(parent);
        MachineId id = parent.child(type, host.tenants().issued().getOrDefault(type, 0L));
        change(host, host.with(host.tenants().withContainer(type)));
        add(id, blueprint, status, null);
        return id;
    }

    public void setStatus(Machine machine, Status status) {
        change(machine, machine.with(status));
    }

    /** Moves the machine to another blueprint, after a change in place. */
    public void rebuild(Machine machine, long blueprint) {
        rebuild(machine, blueprint, inventory.blueprints().join(blueprint, machine.id()));
    }

    /** The same, into a place that was held for it. */
    public void rebuild(Machine machine, long blueprint, long member) {
        change(machine, machine.rebuilt(blueprint, member));
        inventory.blueprints().leave(machine.blueprint(), machine.member());
    }

    public void dropTrait(MachineId id, Blueprint.Trait trait) {
        Machine machine = get(id);
        Blueprint blueprint = blueprint(machine);
        if (blueprint.is(trait)) {
            rebuild(machine, inventory.blueprints().add(blueprint.without(trait)));
        }
    }

    /** Lets go of the instance that a machine was to import. */
    public void disown(MachineId id) {
        Machine machine = get(id);
        existingInstance(machine).ifPresent(instance -> holder(instance).set(null));
        change(machine, machine.disowned());
    }

    /** Drops the record of a machine that has no containers, and its units with it. */
    public void forget(MachineId id) {
        get(id).tenants().units().forEach(inventory.applications()::removeUnit);
        Machine machine = get(id);
        inventory.clean().unlist(machine);
        inventory.counters().add(Inventory.Count.OCCUPIED, machine.status().occupies() ? -1 : 0);
        existingInstance(machine).ifPresent(instance -> holder(instance).set(null));
        inventory.blueprints().leave(machine.blueprint(), machine.member());
        family(id.family()).remove(id.number());
        id.parent()
                .map(this::get)
                .ifPresent(host -> change(host, host.with(host.tenants().withoutContainer())));
        changed(id);
    }

    /** Publishes the machine as it now is, changed or not. */
    public void publish(MachineId id) {
        unpublished.add(id);
    }

    /**
     * Holds back all but the first few machines that the run is at work on, and says whether there were any. Each is
     * published when its step ends, if not before, so a quick provider's machines cost one record and not two.
     */
    public boolean holdBack(long run, int allowed) {
        List<MachineId> held = unpublished.size() <= allowed
                ? List.of()
                : unpublished.stream()
                        .filter(id -> isInTransit(find(id), run))
                        .skip(allowed)
                        .toList();
        held.forEach(unpublished::remove);
        return !held.isEmpty();
    }

    void setTenants(Machine machine, Tenants tenants) {
        change(machine, machine.with(tenants));
    }

    Set<MachineId> unpublished() {
        return unpublished;
    }

    private static boolean isInTransit(@Nullable Machine machine, long run) {
        StepRef step = machine == null ? null : machine.status().step();
        return machine != null
                && step != null
                && step.run() == run
                && (machine.state() == MachineState.PENDING || machine.state() == MachineState.REMOVING);
    }

    private void add(MachineId id, long blueprint, Status status, @Nullable String imported) {
        long member = inventory.blueprints().join(blueprint, id);
        Machine machine = new Machine(id, blueprint, member, status, Tenants.NONE, null, imported);
        family(id.family()).put(id.number(), inventory.clean().relist(null, machine));
        inventory.counters().add(Inventory.Count.OCCUPIED, 1);
        existingInstance(machine).ifPresent(instance -> holder(instance).set(id));
        changed(id);
    }

    private void change(Machine before, Machine after) {
        family(after.id().family()).put(after.id().number(), inventory.clean().relist(before, after));
        if (before.state() != after.state()) {
            int occupied =
                    Boolean.compare(after.status().occupies(), before.status().occupies());
            inventory.counters().add(Inventory.Count.OCCUPIED, occupied);
            after.tenants().units().forEach(unit -> inventory.applications().track(unit, after.state()));
        }
        if (before.state() != after.state()
                || before.blueprint() != after.blueprint()
                || !Objects.equals(before.status().drift(), after.status().drift())
                || !before.tenants().units().equals(after.tenants().units())) {
            changed(after.id());
        } else if (!Objects.equals(before.status().trouble(), after.status().trouble())
                || !Objects.equals(before.status().instance(), after.status().instance())) {
            publish(after.id());
        }
    }

    private void changed(MachineId id) {
        inventory.revise();
        publish(id);
    }

    private Optional<String> existingInstance(Machine machine) {
        return blueprint(machine).is(Blueprint.Trait.RECORDED)
                ? Optional.ofNullable(machine.status().instance()).map(Instance::id)
                : Optional.ofNullable(machine.imported());
    }

    private Draft.Cell<MachineId> holder(String instanceId) {
        return inventory.cell("instance/" + instanceId, MachineId.class);
    }

    private Table<Machine> containers(Machine host, ContainerType type) {
        return family(host.id().child(type, 0).family());
    }

    private Table<Machine> family(String family) {
        return families.computeIfAbsent(family, absent -> inventory.table("machines/" + family, Machine.class, 16));
    }
}
