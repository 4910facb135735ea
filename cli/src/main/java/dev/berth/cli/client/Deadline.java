package dev.berth.cli.client;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** When a caller stops waiting. The request itself goes on. */
public record Deadline(long startNanos, Duration length) {
    public static final Deadline NEVER = after(Duration.ofDays(36_500));

    public static Deadline after(Duration length) {
        return new Deadline(System.nanoTime(), length);
    }

    public boolean passed() {
        return left().toMillis() <= 0;
    }

    /** That long, or what is left if that is less. */
    public Duration bound(Duration wait) {
        return passed() ? Duration.ZERO : Collections.min(List.of(wait, left()));
    }

    private Duration left() {
        return length.minusNanos(System.nanoTime() - startNanos);
    }
}
