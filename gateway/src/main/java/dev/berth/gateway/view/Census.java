package dev.berth.gateway.view;

import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.text.Json;
import java.util.EnumMap;
import org.jspecify.annotations.Nullable;

/** How many machines are in each state. */
record Census(EnumMap<MachineState, Long> machines) {
    static Census read(byte @Nullable [] stored) {
        if (stored != null) {
            return Json.read(stored, Census.class);
        }
        Census census = new Census(new EnumMap<>(MachineState.class));
        for (MachineState state : MachineState.values()) {
            census.add(state, 0);
        }
        return census;
    }

    void add(MachineState state, long count) {
        machines.merge(state, count, Long::sum);
    }

    boolean hasNone(MachineState state) {
        return machines.getOrDefault(state, 0L) == 0;
    }

    boolean isEmpty() {
        return machines.keySet().stream().allMatch(this::hasNone);
    }
}
