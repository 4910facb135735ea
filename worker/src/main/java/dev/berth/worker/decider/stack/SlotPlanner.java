package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.StepKind;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.bundle.Bundle;
import dev.berth.worker.decider.bundle.Origin;
import dev.berth.worker.decider.bundle.Slot;
import dev.berth.worker.decider.bundle.Spot;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.stack.ApplicationPlanner.Wanted;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.UnitPlacer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the slots of one application: whether the unit in each is new, stays, changes in place or moves. */
final class SlotPlanner {
    /**
     * A unit that others may be placed with.
     *
     * @param machine where it is now
     * @param move the step that moves it, if one does
     * @param changesHost whether that move is to another top-level machine
     */
    record Planned(
            UnitName unit, MachineId machine, @Nullable Integer move, boolean changesHost) {}

    /** What a comparison depends on, so that like machines are compared once. */
    private record Case(long blueprint, List<Volume> volumes, String family) {}

    private final Plan plan;
    private final DeclaredMachines declared;
    private final Storage storage;
    private final Applications applications;
    private final Machines machines;
    private final Wanted application;
    private final MachineSpec template;
    private final Map<Case, Comparison> comparisons = new HashMap<>();
    private final Map<List<Volume>, UnitPlacer> placers = new HashMap<>();
    private final List<Integer> rolled = new ArrayList<>();

    SlotPlanner(Plan plan, DeclaredMachines declared, Storage storage, Wanted application) {
        this.plan = plan;
        this.declared = declared;
        this.storage = storage;
        this.applications = plan.inventory().applications();
        this.machines = plan.inventory().machines();
        this.application = application;
        this.template = application.next().template();
    }

    /** {@code other} is the unit that the slot joins. Empty if what the slot is placed on has a fault of its own. */
    Optional<Planned> plan(Slot slot, UnitMatching.@Nullable Match match, @Nullable Planned other) {
        MachineId machine = slot.spot() instanceof Spot.Declared key ? declared.machine(key.key()) : null;
        if ((slot.spot() instanceof Spot.Declared && machine == null)
                || (slot.spot() instanceof Spot.WithUnit && other == null)) {
            return Optional.empty();
        }
        Destination destination = new Destination(slot.container(), machine, other == null ? null : other.unit());
        Planned leader = other != null && other.move() != null && (slot.container() == null || other.changesHost())
                ? other
                : null;
        if (match != null) {
            return Optional.of(existing(slot, match, destination, leader));
        }
        return Optional.of(leader == null ? add(slot, destination) : addBehind(slot, destination, leader));
    }

    private Planned add(Slot slot, Destination destination) {
        UnitPlacer placer = placer(slot);
        Placement placement = destination.placement(applications);
        Machine existing = placement instanceof Placement.OnMachine on ? machines.get(on.machine()) : null;
        if (existing != null) {
            checkTakesUnit(slot, existing);
        }
        Machine clean = slot.spot() instanceof Spot.Unplaced ? placer.cleanMachine() : null;
        String to = clean == null ? written(slot) : "existing " + clean.id().describe();
        Subject subject = placer.add(placement, clean == null ? existing : clean, unit -> created(unit, to));
        return new Planned(requireNonNull(subject.unit()), requireNonNull(subject.machine()), null, false);
    }

    /** The unit that it joins is about to move, so it starts where that one is and follows. */
    private Planned addBehind(Slot slot, Destination destination, Planned other) {
        Subject subject = created(placer(slot).assign(other.machine()), written(slot));
        return move(slot, subject, destination, other, false);
    }

    private Subject created(Subject subject, String to) {
        List<Change> where = to.isEmpty() ? List.of() : plan.initial(Map.of("to", to));
        return subject.as(plan.step(
                StepKind.CREATE,
                ResourceType.UNIT,
                requireNonNull(subject.unit()).toString(),
                where));
    }

    /** The entry of {@code to} that places the slot, or nothing. Units of one entry then fold together in a plan. */
    private String written(Slot slot) {
        Bundle.Application entry = application.entry();
        return entry == null || slot.spot() instanceof Spot.Unplaced
                ? ""
                : entry.to()
                        .get(Math.min(slot.ordinal(), entry.to().size() - 1))
                        .text();
    }

    private Planned existing(Slot slot, UnitMatching.Match match, Destination destination, @Nullable Planned leader) {
        UnitName unit = match.unit();
        Machine machine = machines.get(requireNonNull(applications.machineOf(unit)));
        Subject subject = Subject.of(unit, machine.id());
        if (!machine.isUsable()) {
            return move(slot, created(subject, written(slot)), destination, leader, false);
        }
        Comparison comparison = comparison(slot, machine);
        Optional<Change> forced = forcedBy(slot, match, machine, leader, comparison != null);
        if (forced.isPresent() || (comparison != null && comparison.kind() == StepKind.REPLACE)) {
            new Gate(plan.run()).checkRemovable(unit);
            List<Change> changes = Stream.concat(
                            forced.stream(), comparison == null ? Stream.empty() : comparison.changes().stream())
                    .toList();
            Subject.Resource replace = plan.step(StepKind.REPLACE, ResourceType.UNIT, unit.toString(), changes);
            return move(
                    slot,
                    subject.as(replace),
                    destination,
                    leader,
                    forced.filter(change -> change.field().equals("host")).isEmpty());
        }
        if (comparison == null) {
            Comparison.await(
                    plan.run(),
                    machine,
                    subject.as(plan.step(StepKind.SAME, ResourceType.UNIT, unit.toString(), List.of())));
        } else {
            comparison.keep(plan, machine, ResourceType.UNIT, unit.toString(), subject);
        }
        return new Planned(unit, machine.id(), null, false);
    }

    /** Null unless the machine takes its settings from this application: it was made for it, and is not looked up. */
    private @Nullable Comparison comparison(Slot slot, Machine machine) {
        Blueprint present = machines.blueprint(machine);
        if (!slot.application().equals(present.application()) || declared.isNamed(machine.id())) {
            return null;
        }
        List<Volume> brought = storage.onMachineOf(slot);
        return comparisons.computeIfAbsent(
                new Case(machine.blueprint(), brought, machine.id().family()),
                absent -> Comparison.of(plan, machine, present.withSpec(Specs.withVolumes(template, brought))));
    }

    private Optional<Change> forcedBy(
            Slot slot, UnitMatching.Match match, Machine machine, @Nullable Planned leader, boolean own) {
        boolean named = slot.spot() instanceof Spot.Declared || slot.spot() instanceof Spot.WithUnit;
        if (declared.isInGoing(machine.id()) || (leader != null && match.inPlace())) {
            return Optional.of(Changes.forcing(
                    "host",
                    slot.container() == null ? machine.id() : machine.id().root(),
                    null));
        }
        boolean otherKind = slot.spot() instanceof Spot.NewMachine
                && slot.container() != null
                && !machine.id().containerType().equals(Optional.of(slot.container()));
        if (application.placementChanged() && (!match.inPlace() || otherKind)) {
            return Optional.of(Changes.forcing("to", machine.id(), slot.spot().text(slot.container())));
        }
        if (own) {
            return Optional.empty();
        }
        if (named && match.inPlace() && slot.container() == null) {
            checkBase(slot, machine);
            return Optional.empty();
        }
        if (!machines.base(machine).equals(template.base())) {
            return Optional.of(Changes.forcing("base", machines.base(machine), template.base()));
        }
        String image = machines.blueprint(machine).spec().image();
        return template.image() == null || template.image().equals(image) || declared.isInNamed(machine.id())
                ? Optional.empty()
                : Optional.of(Changes.forcing("image", image, template.image()));
    }

    private Planned move(
            Slot slot, Subject subject, Destination destination, @Nullable Planned leader, boolean rolling) {
        UnitName unit = requireNonNull(subject.unit());
        MachineId from = requireNonNull(subject.machine());
        Placement placement = destination.placement(applications);
        if (leader != null && slot.container() != null) {
            placer(slot).check(new Placement.InContainer(slot.container(), null));
        } else if (leader == null && placement instanceof Placement.OnMachine on) {
            checkTakesUnit(slot, machines.get(on.machine()));
        } else if (leader == null) {
            placer(slot).check(placement);
        }
        List<Integer> after = new ArrayList<>();
        if (leader != null) {
            after.add(requireNonNull(leader.move()));
        }
        if (rolling && rolled.size() >= application.maxSurge()) {
            after.add(rolled.get(rolled.size() - application.maxSurge()));
        }
        int step = plan.run()
                .add(
                        new ReplaceUnit(unit, destination, List.copyOf(storage.onMachineOf(slot)), rolling),
                        subject,
                        after);
        if (rolling) {
            rolled.add(step);
        }

        MachineId anchor = placement instanceof Placement.OnMachine on
                ? on.machine()
                : placement instanceof Placement.InContainer in ? in.parent() : null;
        boolean changesHost =
                anchor == null || !anchor.root().equals(from.root()) || (leader != null && leader.changesHost());
        return new Planned(unit, from, step, changesHost);
    }

    private void checkTakesUnit(Slot slot, Machine machine) {
        Refusal.inField("to", () -> placer(slot).checkHasRoom(machine));
        checkBase(slot, machine);
    }

    /** A base that was only inferred, as from a charm's URL, gives way to the machine that the bundle names. */
    private void checkBase(Slot slot, Machine machine) {
        Origin origin = application.origin();
        if (origin != null && origin.fields().containsKey("base")) {
            Refusal.inField("base", () -> placer(slot).checkBase(machine));
        } else if (!machines.base(machine).equals(template.base())) {
            plan.notice(slot.application() + " names no base, and has a unit on " + machines.base(machine)
                    + " where it would otherwise get " + template.base());
        }
    }

    private UnitPlacer placer(Slot slot) {
        return placers.computeIfAbsent(
                storage.onMachineOf(slot),
                brought -> new UnitPlacer(
                        plan.run(), application.next(), Specs.withVolumes(template, brought), plan.provenance()));
    }
}
