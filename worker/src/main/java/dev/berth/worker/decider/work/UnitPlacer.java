package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.request.Limits;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.CleanMachines;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Provenance;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.state.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds or makes a machine for each new unit of one application. */
public final class UnitPlacer {
    private record Request(Placement placement, @Nullable String zone) {}

    private final OpenRun run;
    private final Inventory inventory;
    private final MachineChecker checker;
    private final Placer placer;
    private final Application application;
    private final Blueprint wanted;
    private final Map<Request, MachineChecker.Checked> checked = new HashMap<>();
    /** Each zone's shapes, oldest first, so that choosing for one unit costs a look at each zone and not each shape. */
    private @Nullable List<Deque<Reusable>> reusable;

    private @Nullable List<String> zones;

    /** {@code spec} is what a machine made for one of the units should be. */
    public UnitPlacer(OpenRun run, Application application, MachineSpec spec, Provenance provenance) {
        this.run = run;
        this.inventory = run.inventory();
        this.checker = new MachineChecker(run);
        this.placer = new Placer(run);
        this.application = application;
        this.wanted = new Blueprint(spec, Set.of(Blueprint.Trait.FOR_TENANT), provenance, application.name(), null);
    }

    /** Adds one unit and its item, or refuses and changes nothing. */
    public void place(Placement placement) {
        Machine existing = placement instanceof Placement.OnMachine on
                ? inventory.machines().get(on.machine())
                : placement instanceof Placement.Anywhere ? cleanMachine() : null;
        if (existing != null) {
            checkBase(checkHasRoom(existing));
            if (!wanted.spec().volumes().isEmpty()) {
                throw new Refusal(
                        ErrorCode.UNSUPPORTED,
                        "storage cannot be added to " + existing.id().describe() + ", which exists");
            }
        }
        add(placement, existing, subject -> subject);
    }

    /** Puts a unit on the existing machine, which has been checked, or else on a new one. Returns its item's subject. */
    public Subject add(Placement placement, @Nullable Machine existing, UnaryOperator<Subject> describe) {
        if (existing == null) {
            placer.make(check(placement), machine -> describe.apply(assign(machine)));
        } else {
            run.add(new AwaitMachine(existing.id()), describe.apply(assign(existing.id())));
        }
        return requireNonNull(run.step(run.size() - 1).subject());
    }

    /** Checks a new machine for a unit, in the zone where the application has fewest. */
    public MachineChecker.Checked check(Placement placement) {
        if (placement instanceof Placement.OverSsh) {
            throw Fault.of(ErrorCode.INVALID_PLACEMENT, "a unit cannot enlist a host")
                    .withHint("enlist it with berth add-machine ssh:HOST, then place the unit on that machine")
                    .refusal();
        }
        String zone = placement instanceof Placement.ByProvider
                ? null
                : zones().stream().min(Comparator.comparingInt(this::unitsIn)).orElse(null);
        return checked.computeIfAbsent(
                new Request(placement, zone),
                request -> checker.check(
                        wanted.withSpec(wanted.spec().toBuilder().zone(zone).build()), placement));
    }

    public Machine checkHasRoom(Machine machine) {
        machine.checkUsable();
        String name = machine.id().describe();
        if (inventory.machines().blueprint(machine).is(Blueprint.Trait.TAKES_NO_UNITS)) {
            throw new Refusal(ErrorCode.INVALID_PLACEMENT, name + " takes no units: its jobs lack host-units");
        }
        if (machine.tenants().units().size() >= Limits.UNITS_PER_MACHINE) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED, name + " has " + Limits.UNITS_PER_MACHINE + " units, which is the limit");
        }
        return machine;
    }

    public Machine checkBase(Machine machine) {
        Base base = inventory.machines().base(machine);
        if (!base.equals(wanted.spec().base())) {
            throw new Refusal(
                    ErrorCode.INVALID_BASE,
                    machine.id().describe() + " has base " + base + ", and the application has "
                            + wanted.spec().base());
        }
        return machine;
    }

    /** The clean, empty machine that the default policy would reuse. */
    public @Nullable Machine cleanMachine() {
        if (reusable == null) {
            MachineSpec spec = wanted.spec();
            // What is set only when a machine is made cannot be given to one that exists.
            boolean needsItsOwn = spec.userData() != null
                    || !spec.volumes().isEmpty()
                    || !spec.labels().isEmpty();
            MachineSpec asked = spec.toBuilder()
                    .constraints(checker.merged(spec.constraints()))
                    .build();
            reusable =
                    needsItsOwn ? new ArrayList<>() : byZone(inventory.clean().fitting(asked));
        }
        while (!reusable.isEmpty()) {
            Deque<Reusable> best = Collections.min(
                    reusable,
                    Comparator.comparing(
                            Deque::element,
                            Comparator.<Reusable>comparingInt(
                                            each -> unitsIn(each.group.shape().zone()))
                                    .thenComparingInt(each -> each.rank)));
            Machine machine = best.element().next();
            if (machine != null) {
                return machine;
            }
            best.remove();
            reusable.removeIf(Deque::isEmpty);
        }
        return null;
    }

    /** Names a new unit on the machine. The application comes into being with its first. */
    public Subject assign(MachineId machine) {
        if (inventory.applications().find(application.name()) == null) {
            inventory.applications().put(application);
        }
        UnitName unit = inventory.applications().addUnit(application.name(), machine);
        Long lease = wanted.provenance().lease();
        if (lease != null) {
            inventory.leases().cover(lease, unit);
        }
        return Subject.of(unit, machine);
    }

    private List<Deque<Reusable>> byZone(List<CleanMachines.Group> groups) {
        Map<Optional<String>, Deque<Reusable>> byZone = new LinkedHashMap<>();
        for (int rank = 0; rank < groups.size(); rank++) {
            CleanMachines.Group group = groups.get(rank);
            byZone.computeIfAbsent(Optional.ofNullable(group.shape().zone()), zone -> new ArrayDeque<>())
                    .add(new Reusable(group, rank));
        }
        return new ArrayList<>(byZone.values());
    }

    private List<String> zones() {
        if (zones == null) {
            List<String> allowed = checker.merged(wanted.spec().constraints()).words(Constraint.ZONES);
            zones = allowed.isEmpty() ? checker.rules().zones() : allowed;
        }
        return zones;
    }

    private int unitsIn(@Nullable String zone) {
        return zone == null
                ? 0
                : inventory.applications().census(application.name()).byZone().getOrDefault(zone, 0);
    }

    /** A walk over one shape's clean machines. */
    private final class Reusable {
        private final CleanMachines.Group group;
        private final int rank;
        private long position;

        Reusable(CleanMachines.Group group, int rank) {
            this.group = group;
            this.rank = rank;
        }

        @Nullable
        Machine next() {
            for (Table.Row<MachineId> row = group.machines().ceiling(position);
                    row != null;
                    row = group.machines().ceiling(position)) {
                position = row.number() + 1;
                Machine machine = inventory.machines().get(row.value());
                if (!mayBeUndone(machine)) {
                    return machine;
                }
            }
            return null;
        }

        private boolean mayBeUndone(Machine machine) {
            OpenRun maker = run.workspace()
                    .runs()
                    .find(inventory.machines().blueprint(machine).provenance().run());
            return maker != null && !maker.hasEnded() && maker.outline().atomic();
        }
    }
}
