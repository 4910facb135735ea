package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.StepKind;
import dev.berth.worker.action.MachineSpec;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans units. One that is replaced keeps its name: it moves to a new machine, so the count never wavers. */
final class UnitPlanner {
    /**
     * A unit that others may be placed with.
     *
     * @param machine where it is now
     * @param move the step that moves it, if one does
     * @param changesHost whether that move is to another top-level machine
     */
    private record Planned(
            UnitName unit, MachineId machine, @Nullable Integer move, boolean changesHost) {}

    private record Case(String application, long blueprint, List<Volume> volumes, String family) {}

    private final Plan plan;
    private final MachinePlanner declared;
    private final Storage storage;
    private final Applications applications;
    private final Machines machines;
    private final Map<Spot, Planned> planned = new HashMap<>();
    private final Map<Case, Verdict> verdicts = new HashMap<>();
    private final Set<UnitName> moving = new HashSet<>();

    UnitPlanner(Plan plan, MachinePlanner declared, Storage storage) {
        this.plan = plan;
        this.declared = declared;
        this.storage = storage;
        this.applications = plan.inventory().applications();
        this.machines = plan.inventory().machines();
    }

    static String describe(Spot spot) {
        if (spot instanceof Spot.Declared machine) {
            return machine.key();
        }
        return spot instanceof Spot.WithUnit unit
                ? unit.application() + "/" + unit.ordinal()
                : spot instanceof Spot.NewMachine ? "new" : "";
    }

    /** Gives each slot a unit and drops the rest. Says whether any unit moves. */
    boolean plan(Wanted application, List<Slot> slots) {
        int movingBefore = moving.size();
        UnitMatching matching = new UnitMatching(
                plan.inventory(),
                declared,
                application.next().name(),
                slots.stream().map(this::place).toList());
        OneApplication planner = new OneApplication(application);
        for (Slot slot : slots) {
            plan.attempt(application.origin(), () -> planner.plan(slot, matching.of(slot.ordinal())));
        }
        matching.surplus().forEach(unit -> plan.attempt(application.origin(), () -> drop(unit)));
        return moving.size() > movingBefore;
    }

    /** Plans an application's units wherever they are. */
    boolean keep(Wanted application) {
        Position nowhere = new Position(plan.stack(), 1, 1);
        return plan(
                application,
                IntStream.range(0, application.units())
                        .mapToObj(ordinal ->
                                new Slot(application.next().name(), ordinal, null, new Spot.Unplaced(), nowhere))
                        .toList());
    }

    void dropAll(String application) {
        Lists.reverse(applications.units(application).toList()).forEach(this::drop);
    }

    boolean isLeaving(UnitName unit) {
        return moving.contains(unit);
    }

    /** The unit goes at once, so that a scale that follows counts truly. Its machine goes with the other deletes. */
    private void drop(UnitName unit) {
        new Gate(plan.run()).checkRemovable(unit);
        MachineId machine = requireNonNull(applications.machineOf(unit));
        applications.removeUnit(unit);
        RemoveIfVacant.remember(plan.inventory(), plan.members(), ResourceType.UNIT, unit.toString(), machine);
        plan.vacate(ResourceType.UNIT, unit.toString(), Subject.of(unit, machine));
    }

    private Optional<UnitMatching.Place> place(Slot slot) {
        Planned other = planned.get(slot.spot());
        MachineId anchor = slot.spot() instanceof Spot.Declared machine
                ? declared.machine(machine.key())
                : other == null ? null : other.machine();
        return Optional.ofNullable(anchor)
                .map(machine -> new UnitMatching.Place(
                        declared.successor(slot.container() == null ? machine : machine.root()), slot.container()));
    }

    /** The units of one application. */
    private final class OneApplication {
        private final Wanted application;
        private final MachineSpec template;
        private final Map<List<Volume>, UnitPlacer> placers = new HashMap<>();
        private final List<Integer> rolled = new ArrayList<>();

        OneApplication(Wanted application) {
            this.application = application;
            this.template = application.next().template();
        }

        void plan(Slot slot, UnitMatching.@Nullable Match match) {
            Planned other = planned.get(slot.spot());
            MachineId machine = slot.spot() instanceof Spot.Declared key ? declared.machine(key.key()) : null;
            if ((slot.spot() instanceof Spot.Declared && machine == null)
                    || (slot.spot() instanceof Spot.WithUnit && other == null)) {
                // What it is placed on has a fault of its own.
                return;
            }
            Destination destination = new Destination(slot.container(), machine, other == null ? null : other.unit());
            boolean follows =
                    other != null && other.move() != null && (slot.container() == null || other.changesHost());
            Planned unit = match != null
                    ? existing(slot, match, destination, follows ? other : null)
                    : follows ? addBehind(slot, destination, requireNonNull(other)) : add(slot, destination);
            planned.put(new Spot.WithUnit(slot.application(), slot.ordinal()), unit);
        }

        private Planned add(Slot slot, Destination destination) {
            UnitPlacer placer = placer(slot);
            Placement placement = destination.placement(applications);
            Machine existing = placement instanceof Placement.OnMachine on ? machines.get(on.machine()) : null;
            if (existing != null) {
                checkTakesUnit(slot, existing);
            }
            Subject subject = placer.add(
                    placement, slot.spot() instanceof Spot.Unplaced ? placer.cleanMachine() : existing, this::created);
            return new Planned(requireNonNull(subject.unit()), requireNonNull(subject.machine()), null, false);
        }

        /** The unit that it joins is about to move, so it starts where that one is and follows. */
        private Planned addBehind(Slot slot, Destination destination, Planned other) {
            Subject subject = created(placer(slot).assign(other.machine()));
            return move(slot, subject, destination, other, false);
        }

        private Subject created(Subject subject) {
            return subject.as(plan.step(
                    StepKind.CREATE,
                    ResourceType.UNIT,
                    requireNonNull(subject.unit()).toString(),
                    List.of()));
        }

        private Planned existing(
                Slot slot, UnitMatching.Match match, Destination destination, @Nullable Planned leader) {
            UnitName unit = match.unit();
            Machine machine = machines.get(requireNonNull(applications.machineOf(unit)));
            Subject subject = Subject.of(unit, machine.id());
            if (!machine.isUsable()) {
                return move(slot, created(subject), destination, leader, false);
            }
            Verdict verdict = verdict(slot, machine);
            Optional<Change> forced = forcedBy(slot, match, machine, leader, verdict != null);
            if (forced.isPresent() || (verdict != null && verdict.kind() == StepKind.REPLACE)) {
                new Gate(plan.run()).checkRemovable(unit);
                List<Change> changes = Stream.concat(
                                forced.stream(), verdict == null ? Stream.empty() : verdict.changes().stream())
                        .toList();
                Subject.Resource replace = plan.step(StepKind.REPLACE, ResourceType.UNIT, unit.toString(), changes);
                return move(
                        slot,
                        subject.as(replace),
                        destination,
                        leader,
                        forced.filter(change -> change.field().equals("host")).isEmpty());
            }
            if (verdict == null) {
                Verdict.await(
                        plan.run(),
                        machine,
                        subject.as(plan.step(StepKind.SAME, ResourceType.UNIT, unit.toString(), List.of())));
            } else {
                verdict.keep(plan, machine, ResourceType.UNIT, unit.toString(), subject);
            }
            return new Planned(unit, machine.id(), null, false);
        }

        /** Null unless the machine was made for this application, which alone gives it its settings. */
        private @Nullable Verdict verdict(Slot slot, Machine machine) {
            Blueprint present = machines.blueprint(machine);
            if (!slot.application().equals(present.application())) {
                return null;
            }
            List<Volume> brought = storage.onMachineOf(slot);
            return verdicts.computeIfAbsent(
                    new Case(
                            slot.application(),
                            machine.blueprint(),
                            brought,
                            machine.id().family()),
                    absent -> Verdict.of(plan, machine, present.withSpec(Specs.withVolumes(template, brought))));
        }

        private Optional<Change> forcedBy(
                Slot slot, UnitMatching.Match match, Machine machine, @Nullable Planned leader, boolean own) {
            boolean named = slot.spot() instanceof Spot.Declared || slot.spot() instanceof Spot.WithUnit;
            if (declared.isGoing(machine.id()) || (leader != null && match.inPlace())) {
                return Optional.of(Changes.forcing(
                        "host",
                        slot.container() == null ? machine.id() : machine.id().root(),
                        null));
            }
            boolean otherKind = slot.spot() instanceof Spot.NewMachine
                    && slot.container() != null
                    && !machine.id().containerType().equals(Optional.of(slot.container()));
            if (application.placementChanged() && (!match.inPlace() || otherKind)) {
                return Optional.of(Changes.forcing(
                        "to",
                        machine.id(),
                        (slot.container() == null ? "" : slot.container() + ":") + describe(slot.spot())));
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
            return template.image() == null || template.image().equals(image) || declared.isNamed(machine.id())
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
            moving.add(unit);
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
                            plan.run(),
                            plan.placer(),
                            application.next(),
                            Specs.withVolumes(template, brought),
                            plan.provenance()));
        }
    }
}
