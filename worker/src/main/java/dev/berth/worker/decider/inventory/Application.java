package dev.berth.worker.decider.inventory;

import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.worker.action.MachineSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application's settings.
 *
 * @param template what its new machines get, before the model's constraints and the provider's check
 * @param scaledAt when a {@code scale} last changed it, which starts the cooldown
 */
public record Application(
        String name,
        MachineSpec template,
        boolean protect,
        @Nullable Long scaledAt) {
    public static Application of(String name, MachineSpec template) {
        return new Application(name, template, false, null);
    }

    public Application scaledAt(long now) {
        return new Application(name, template, protect, now);
    }

    ApplicationView view() {
        return new ApplicationView(
                name, template.base(), template.image(), template.constraints().plain(), List.of(), Map.of());
    }
}
