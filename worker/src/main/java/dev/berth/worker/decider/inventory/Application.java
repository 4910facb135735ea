package dev.berth.worker.decider.inventory;

import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.ownership.OwnedFields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An application's settings.
 *
 * @param template what its new machines get, before the model's constraints and the provider's check
 * @param fields the same settings as their managers gave them, with the unit count
 * @param stack the one that made or adopted it, and alone may delete it
 * @param placedAs a digest of the {@code to} list that its units were last brought in line with
 * @param scaledAt when a {@code scale} last changed it, which starts the cooldown
 */
public record Application(
        String name,
        MachineSpec template,
        OwnedFields fields,
        @Nullable String stack,
        @Nullable String placedAs,
        @Nullable Long scaledAt) {
    public static Application of(String name, MachineSpec template, OwnedFields fields) {
        return new Application(name, template, fields, null, null, null);
    }

    public boolean protect() {
        return Boolean.parseBoolean(fields.values().get("protect"));
    }

    public Application with(OwnedFields fields) {
        return new Application(name, template, fields, stack, placedAs, scaledAt);
    }

    public Application placedAs(@Nullable String placedAs) {
        return new Application(name, template, fields, stack, placedAs, scaledAt);
    }

    public Application scaledAt(long now) {
        return new Application(name, template, fields, stack, placedAs, now);
    }

    ApplicationView view() {
        return new ApplicationView(
                name,
                template.base(),
                template.image(),
                template.constraints().plain(),
                List.of(),
                null,
                fields.owners());
    }
}
