package dev.berth.schemas.request;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Durations;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks and defaults that the request records share. Each refusal names its field. */
final class Fields {
    private Fields() {}

    static <T> List<T> list(@Nullable List<T> given) {
        return given == null ? List.of() : List.copyOf(given);
    }

    static Map<String, String> sorted(@Nullable Map<String, String> given) {
        return given == null || given.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(given));
    }

    static <T> T required(String field, @Nullable T given) {
        if (given == null) {
            throw Refusal.invalid(field, field + " is required");
        }
        return given;
    }

    static void atLeast(String field, @Nullable Integer given, int least) {
        if (given != null && given < least) {
            throw Refusal.invalid(field, field + " must be at least " + least);
        }
    }

    static void within(String field, @Nullable Duration given, Duration most) {
        if (given != null && (given.toMillis() <= 0 || given.compareTo(most) > 0)) {
            throw Refusal.invalid(field, field + " must be above 0 and at most " + Durations.format(most));
        }
    }
}
