package dev.berth.gateway.view;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.berth.gateway.store.Key;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.UnitName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The fields of a machine that it can be found by. */
@JsonIgnoreProperties(ignoreUnknown = true)
record MachineTerms(MachineState state, String request, Map<String, String> labels, List<UnitName> units) {
    /** The indexes that it belongs in. */
    List<Key> indexes(String model) {
        List<Key> indexes = new ArrayList<>();
        indexes.add(Layout.machinesInState(model, state));
        indexes.add(Layout.machinesOfRequest(model, request));
        labels.forEach((label, value) -> indexes.add(Layout.machinesWithLabel(model, label, value)));
        units.forEach(
                unit -> indexes.add(Layout.units(model, unit.application()).number(unit.number())));
        return indexes;
    }
}
