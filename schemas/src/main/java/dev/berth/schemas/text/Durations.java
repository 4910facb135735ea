package dev.berth.schemas.text;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Durations as operators write them: {@code 250ms}, {@code 30s}, {@code 1h30m}, {@code 7d}. */
public final class Durations {
    private static final Pattern WHOLE = Pattern.compile("([0-9]{1,9}(ms|s|m|h|d)){1,5}");
    private static final Pattern PART = Pattern.compile("([0-9]+)(ms|s|m|h|d)");
    private static final List<String> UNITS = List.of("d", "h", "m", "s", "ms");
    private static final List<Long> MILLIS = List.of(86_400_000L, 3_600_000L, 60_000L, 1000L, 1L);

    private Durations() {}

    public static Duration parse(String text) {
        if (!WHOLE.matcher(text).matches()) {
            throw new Refusal(
                    ErrorCode.INVALID_REQUEST, "invalid duration \"" + text + "\": write it like 30s, 10m or 1h30m");
        }
        return Duration.ofMillis(PART.matcher(text)
                .results()
                .mapToLong(part -> Long.parseLong(part.group(1)) * MILLIS.get(UNITS.indexOf(part.group(2))))
                .sum());
    }

    public static String format(Duration duration) {
        StringBuilder text = new StringBuilder();
        long rest = duration.toMillis();
        for (int unit = 0; unit < UNITS.size(); unit++) {
            long millis = MILLIS.get(unit);
            if (rest >= millis) {
                text.append(rest / millis).append(UNITS.get(unit));
                rest %= millis;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }
}
