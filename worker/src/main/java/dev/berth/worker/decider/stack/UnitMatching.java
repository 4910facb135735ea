package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pairs an application's units with the places that its bundle gives, so that as few as possible have to change. */
final class UnitMatching {
    /** On a machine, or in a container of a type directly inside it. */
    record Place(MachineId machine, @Nullable ContainerType container) {}

    /** {@code inPlace} says whether the unit already stands where its slot says. */
    record Match(UnitName unit, boolean inPlace) {}

    private final Map<Integer, Match> matches = new HashMap<>();
    private final Map<UnitName, Machine> unmatched = new LinkedHashMap<>();

    /** {@code places} has each slot's, in order: empty where a machine of the unit's own will do. */
    UnitMatching(Inventory inventory, DeclaredMachines declared, String application, List<Optional<Place>> places) {
        Applications applications = inventory.applications();
        applications
                .units(application)
                .forEach(unit ->
                        unmatched.put(unit, inventory.machines().get(requireNonNull(applications.machineOf(unit)))));
        if (places.stream().anyMatch(Optional::isPresent)) {
            matchExactly(declared, places);
        }
        // Those that are left and worth most are kept, and take the open slots in the order of their numbers.
        List<UnitName> kept = unmatched.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<UnitName, Machine> unit) ->
                                declared.isInGoing(unit.getValue().id()))
                        .thenComparing(unit -> unit.getValue().state() != MachineState.RUNNING)
                        .thenComparing(
                                unit -> declared.isInNamed(unit.getValue().id())))
                .limit(places.size() - (long) matches.size())
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing((UnitName unit) -> isOnItsOwn(declared, unit))
                        .reversed()
                        .thenComparingLong(UnitName::number))
                .toList();
        Iterator<Integer> open = IntStream.range(0, places.size())
                .filter(slot -> !matches.containsKey(slot))
                .boxed()
                .sorted(Comparator.comparing(slot -> places.get(slot).isPresent()))
                .toList()
                .iterator();
        for (UnitName unit : kept) {
            int slot = open.next();
            matches.put(slot, new Match(unit, places.get(slot).isEmpty() && isOnItsOwn(declared, unit)));
            unmatched.remove(unit);
        }
    }

    /** Null if the slot needs a new unit. */
    @Nullable
    Match of(int slot) {
        return matches.get(slot);
    }

    /** The units that no slot wants, newest first. */
    List<UnitName> surplus() {
        return Lists.reverse(List.copyOf(unmatched.keySet()));
    }

    private boolean isOnItsOwn(DeclaredMachines declared, UnitName unit) {
        MachineId machine = requireNonNull(unmatched.get(unit)).id();
        return !declared.isInNamed(machine) && !declared.isInGoing(machine);
    }

    private void matchExactly(DeclaredMachines declared, List<Optional<Place>> places) {
        Map<Place, Deque<UnitName>> standing = new HashMap<>();
        unmatched.forEach((unit, machine) -> {
            MachineId id = machine.id();
            standing.computeIfAbsent(new Place(declared.successor(id), null), absent -> new ArrayDeque<>())
                    .add(unit);
            id.parent()
                    .ifPresent(host -> standing.computeIfAbsent(
                                    new Place(
                                            declared.successor(host),
                                            id.containerType().orElse(null)),
                                    absent -> new ArrayDeque<>())
                            .add(unit));
        });
        for (int slot = 0; slot < places.size(); slot++) {
            Deque<UnitName> there = places.get(slot).map(standing::get).orElseGet(ArrayDeque::new);
            while (!there.isEmpty() && !matches.containsKey(slot)) {
                UnitName unit = there.remove();
                if (unmatched.remove(unit) != null) {
                    matches.put(slot, new Match(unit, true));
                }
            }
        }
    }
}
