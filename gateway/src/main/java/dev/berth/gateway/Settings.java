package dev.berth.gateway;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks that the settings records share. */
final class Settings {
    private Settings() {}

    static void require(boolean holds, String field, String message) {
        if (!holds) {
            throw Refusal.invalid(field, message);
        }
    }

    static void present(String field, @Nullable Object value) {
        require(value != null && !value.toString().isBlank(), field, field + " is required");
    }

    /** The models that something is confined to. An empty list is refused, since leaving it out means all of them. */
    static @Nullable List<String> models(@Nullable List<String> models) {
        if (models == null) {
            return null;
        }
        require(!models.isEmpty(), "models", "models needs at least one entry; leave it out for every model");
        models.forEach(model -> Names.MODEL.check("models", model));
        return List.copyOf(models);
    }
}
