package dev.berth.gateway.view;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.berth.gateway.store.Key;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.UnitName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of a machine that it can be found by. */
@JsonIgnoreProperties(ignoreUnknown = true)
record MachineTerms(
        MachineState state,
        String request,
        @Nullable String instanceId,
        List<String> addresses,
        Map<String, String> labels,
        List<UnitName> units) {
    /** The indexes that it belongs in. */
    List<Key> indexes(String model) {
        List<Key> indexes = new ArrayList<>();
        indexes.add(Layout.machinesInState(model, state));
        indexes.add(Layout.machinesOfRequest(model, request));
        labels.forEach((label, value) -> indexes.add(Layout.machinesWithLabel(model, label, value)));
        if (instanceId != null) {
            indexes.add(Layout.machinesNamed(model, instanceId));
        }
        addresses.forEach(address -> indexes.add(Layout.machinesNamed(model, address)));
        for (UnitName unit : units) {
            indexes.add(Layout.units(model, unit.application()).number(unit.number()));
            indexes.add(Layout.machinesNamed(model, unit.application()));
        }
        return indexes;
    }
}
