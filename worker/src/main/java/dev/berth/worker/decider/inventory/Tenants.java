package dev.berth.worker.decider.inventory;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.google.common.collect.ImmutableList;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.UnitName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What is on a machine.
 *
 * @param issued how many containers of each type it has ever had
 * @param used whether it has ever had a unit
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"issued", "containers", "units", "used"})
public record Tenants(Map<ContainerType, Long> issued, int containers, List<UnitName> units, boolean used) {
    static final Tenants NONE = new Tenants(Map.of(), 0, List.of(), false);

    Tenants withContainer(ContainerType type) {
        Map<ContainerType, Long> more = new TreeMap<>(issued);
        more.merge(type, 1L, Long::sum);
        return new Tenants(more, containers + 1, units, used);
    }

    Tenants withoutContainer() {
        return new Tenants(issued, containers - 1, units, used);
    }

    Tenants withUnit(UnitName unit) {
        return new Tenants(
                issued,
                containers,
                ImmutableList.<UnitName>builder().addAll(units).add(unit).build(),
                true);
    }

    Tenants withoutUnit(UnitName unit) {
        return new Tenants(
                issued,
                containers,
                units.stream().filter(each -> !each.equals(unit)).toList(),
                used);
    }
}
