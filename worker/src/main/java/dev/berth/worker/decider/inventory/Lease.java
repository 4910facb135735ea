package dev.berth.worker.decider.inventory;

import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.state.Key;

/** The time until which what one run made may stay. It is kept until all of that is gone. */
public record Lease(long run, ModelRef model, String request, long expiresAt) {
    public static Key<Lease> key(long run) {
        return Key.of(Lease.class, "lease/" + run);
    }
}
