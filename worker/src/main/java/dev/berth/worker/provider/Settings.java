package dev.berth.worker.provider;

import dev.berth.schemas.error.Refusal;
import org.jspecify.annotations.Nullable;

/** Checks that the settings records share. Each refusal names its key. */
public final class Settings {
    private static final int MAX_CONCURRENCY = 1024;

    private Settings() {}

    public static void checkLimits(@Nullable Integer concurrency, @Nullable Integer perHost, double rate) {
        checkCalls("concurrency", concurrency);
        checkCalls("per-host", perHost);
        if (!Double.isFinite(rate) || rate < 0) {
            throw Refusal.invalid("rate", "rate must be a number of calls a second, or 0 for no limit");
        }
    }

    public static <T> T required(String key, @Nullable T given) {
        if (given == null) {
            throw Refusal.invalid(key, key + " is required");
        }
        return given;
    }

    private static void checkCalls(String key, @Nullable Integer calls) {
        if (calls != null && (calls < 1 || calls > MAX_CONCURRENCY)) {
            throw Refusal.invalid(key, key + " must be from 1 to " + MAX_CONCURRENCY);
        }
    }
}
