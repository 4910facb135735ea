package dev.berth.worker.decider.ownership;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A manager as the applier of one stack, or as the sender of one update. */
public record Owner(
        String manager,
        @Nullable String stack,
        @Nullable String op,
        @Nullable Instant time) {
    static Owner applier(String manager, String stack) {
        return new Owner(manager, stack, null, null);
    }

    static Owner updater(String manager, String op, Instant time) {
        return new Owner(manager, null, op, time.truncatedTo(ChronoUnit.SECONDS));
    }

    /** As a conflict names it. */
    String describe() {
        return "\"" + manager + "\"" + (op == null ? "" : " using " + op + " at " + time);
    }
}
