package dev.berth.worker.decider.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.text.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The lines of a plan's diff. They are published, so they are short and never show user data. */
final class Changes {
    private static final int MAX_LINES = 16;
    private static final int MAX_VALUE_LENGTH = 80;

    private Changes() {}

    /** Those that force a replacement come first. */
    static List<Change> between(Map<String, String> from, Map<String, String> to, Set<String> replacing) {
        return Sets.union(Sets.union(from.keySet(), to.keySet()), replacing).stream()
                .filter(field -> replacing.contains(field) || !Objects.equals(from.get(field), to.get(field)))
                .sorted(Comparator.comparing((String field) -> !replacing.contains(field))
                        .thenComparing(Comparator.naturalOrder()))
                .limit(MAX_LINES)
                .map(field -> new Change(
                        field, shown(field, from.get(field)), shown(field, to.get(field)), replacing.contains(field)))
                .toList();
    }

    static Change forcing(String field, @Nullable Object from, @Nullable Object to) {
        return new Change(
                field, shown(field, Objects.toString(from, null)), shown(field, Objects.toString(to, null)), true);
    }

    static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
    }

    private static @Nullable String shown(String field, @Nullable String value) {
        if (value == null) {
            return null;
        }
        return field.equals("user-data")
                ? "(" + Spelling.count(value.length(), "character") + ", "
                        + digest(value).substring(0, 4) + ")"
                : Ascii.truncate(value, MAX_VALUE_LENGTH, "…");
    }
}
