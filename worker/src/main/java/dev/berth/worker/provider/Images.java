package dev.berth.worker.provider;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The {@code images} setting: the image for each base or series, and a {@code default} for the rest. */
public record Images(Map<Base, String> byBase, @Nullable String fallback) {
    public static final Images NONE = new Images(Map.of(), null);
    private static final String DEFAULT = "default";

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Images of(Map<String, String> entries) {
        Map<Base, String> byBase = new HashMap<>();
        entries.forEach((key, image) -> {
            if (image == null || image.isBlank()) {
                throw Refusal.invalid(key, "the image for " + key + " is empty");
            }
            if (!key.equals(DEFAULT)) {
                Base base = Refusal.inField(key, () -> Base.parse(key));
                if (byBase.put(base, image) != null) {
                    throw Refusal.invalid(key, "the image for " + base + " is given twice");
                }
            }
        });
        return new Images(Map.copyOf(byBase), entries.get(DEFAULT));
    }

    public Optional<String> find(Base base) {
        return Optional.ofNullable(byBase.get(base)).or(() -> Optional.ofNullable(fallback));
    }

    @JsonValue
    public Map<String, String> entries() {
        Map<String, String> entries = new TreeMap<>();
        byBase.forEach((base, image) -> entries.put(base.toString(), image));
        if (fallback != null) {
            entries.put(DEFAULT, fallback);
        }
        return entries;
    }
}
