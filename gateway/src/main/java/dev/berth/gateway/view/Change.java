package dev.berth.gateway.view;

import dev.berth.gateway.gather.RequestName;
import dev.berth.schemas.result.Result;
import org.jspecify.annotations.Nullable;

/**
 * News of one run, for whoever waits on it.
 *
 * @param result its start or end, or a verdict on a resubmission; null when items have ended
 */
public record Change(RequestName name, long run, @Nullable Result result) {
    /** The submission that this answers. */
    public @Nullable String nonce() {
        if (result instanceof Result.RequestChanged changed) {
            return changed.nonce();
        }
        return result instanceof Result.Resubmitted verdict ? verdict.nonce() : null;
    }
}
