package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.bundle.Slot;
import dev.berth.worker.decider.bundle.Spot;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.stack.ApplicationPlanner.Wanted;
import dev.berth.worker.decider.work.Gate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Plans units. One that is replaced keeps its name: it moves to a new machine, so the count never wavers. */
final class UnitPlanner {
    private final Plan plan;
    private final DeclaredMachines declared;
    private final Storage storage;
    private final Applications applications;
    private final Map<Spot, SlotPlanner.Planned> planned = new HashMap<>();
    private final Set<UnitName> moving = new HashSet<>();

    UnitPlanner(Plan plan, DeclaredMachines declared, Storage storage) {
        this.plan = plan;
        this.declared = declared;
        this.storage = storage;
        this.applications = plan.inventory().applications();
    }

    /** Gives each slot a unit and drops the rest. Says whether any unit moves. */
    boolean plan(Wanted application, List<Slot> slots) {
        int movingBefore = moving.size();
        UnitMatching matching = new UnitMatching(
                plan.inventory(),
                declared,
                application.next().name(),
                slots.stream().map(this::place).toList());
        SlotPlanner planner = new SlotPlanner(plan, declared, storage, application);
        for (Slot slot : slots) {
            plan.attempt(
                    application.origin(),
                    () -> planner.plan(slot, matching.of(slot.ordinal()), planned.get(slot.spot()))
                            .ifPresent(unit -> note(slot, unit)));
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

    private void note(Slot slot, SlotPlanner.Planned unit) {
        planned.put(new Spot.WithUnit(slot.application(), slot.ordinal()), unit);
        if (unit.move() != null) {
            moving.add(unit.unit());
        }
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
        SlotPlanner.Planned other = planned.get(slot.spot());
        MachineId anchor = slot.spot() instanceof Spot.Declared machine
                ? declared.machine(machine.key())
                : other == null ? null : other.machine();
        return Optional.ofNullable(anchor)
                .map(machine -> new UnitMatching.Place(
                        declared.successor(slot.container() == null ? machine : machine.root()), slot.container()));
    }
}
