package dev.berth.ops.chaos;

import com.google.errorprone.annotations.FormatMethod;
import java.time.Instant;
import java.util.Locale;

/** What happens in a trial, with the time of day in UTC as the servers' logs have it. */
final class Journal {
    private Journal() {}

    @FormatMethod
    static void note(String format, Object... values) {
        System.out.println(
                Instant.now().toString().substring(11, 19) + "  " + String.format(Locale.ROOT, format, values));
    }
}
