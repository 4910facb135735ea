package dev.berth.gateway.view;

import static java.util.Objects.requireNonNull;

import dev.berth.gateway.store.Key;
import dev.berth.gateway.store.Snapshot;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What every machine of a list must match.
 *
 * @param names each one an instance id, an address, a unit or an application
 * @param within only this machine and what is inside it
 * @param topLevel no containers
 */
public record MachineFilter(
        @Nullable MachineState state,
        @Nullable String request,
        List<Map.Entry<String, String>> labels,
        List<String> names,
        @Nullable MachineId within,
        boolean topLevel) {
    /** Visits the key and the JSON of each machine that matches, in order, until the visitor answers false. */
    void find(Snapshot snapshot, String model, @Nullable MachineId after, BiPredicate<Key, Supplier<byte[]>> visitor) {
        Key machines = Layout.machines(model);
        List<Key> indexes = indexes(model);
        Key host = within == null ? Key.EMPTY : Layout.machine(within);
        Deque<Key> starts = new ArrayDeque<>();
        starts.add(
                after == null || (within != null && after.compareTo(within) < 0)
                        ? host
                        : Layout.machine(after).next());
        while (!starts.isEmpty()) {
            snapshot.intersect(indexes.isEmpty() ? List.of(machines) : indexes, starts.remove(), (key, value) -> {
                if (!key.startsWith(host)) {
                    return false;
                }
                if (topLevel && Layout.machineAt(key, 0).isContainer()) {
                    // One leap passes the rest of its host's containers, however many they are.
                    starts.add(Layout.machine(Layout.machineAt(key, 0).root()).end());
                    return false;
                }
                // Looking a row up costs more as the store grows, and stepping to the next one does not.
                return visitor.test(
                        key, indexes.isEmpty() ? value : () -> requireNonNull(snapshot.get(machines.then(key))));
            });
        }
    }

    private List<Key> indexes(String model) {
        List<Key> indexes = new ArrayList<>();
        labels.forEach(label -> indexes.add(Layout.machinesWithLabel(model, label.getKey(), label.getValue())));
        names.forEach(name -> indexes.add(indexOfName(model, name)));
        if (request != null) {
            indexes.add(Layout.machinesOfRequest(model, request));
        }
        if (state != null) {
            indexes.add(Layout.machinesInState(model, state));
        }
        return indexes;
    }

    private static Key indexOfName(String model, String name) {
        return UnitName.find(name)
                .map(unit -> Layout.units(model, unit.application()).number(unit.number()))
                .orElseGet(() -> Layout.machinesNamed(model, name));
    }
}
