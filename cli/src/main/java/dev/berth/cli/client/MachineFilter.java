package dev.berth.cli.client;

import dev.berth.schemas.inventory.MachineState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks the machines that match every part that is given. */
public record MachineFilter(
        Map<String, String> labels,
        @Nullable String request,
        @Nullable MachineState state) {
    public static final MachineFilter ALL = new MachineFilter(Map.of(), null, null);
}
