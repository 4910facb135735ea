package dev.berth.schemas.inventory;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application. On the results topic {@code units} is empty: each machine names its own.
 *
 * @param unitCount how many units it has, listed or not; only a gateway gives it
 * @param owners the managers of each field, by the field's path
 */
public record ApplicationView(
        String name,
        Base base,
        @Nullable String image,
        Map<String, Object> constraints,
        List<Unit> units,
        @Nullable Integer unitCount,
        Map<String, List<String>> owners) {
    public record Unit(UnitName name, MachineId machine) {}
}
