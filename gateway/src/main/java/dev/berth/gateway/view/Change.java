package dev.berth.gateway.view;

import dev.berth.gateway.gather.RequestName;
import dev.berth.schemas.result.Result;
import org.jspecify.annotations.Nullable;

/**
 * News of one run, for whoever waits on it.
 *
 * @param result its start or end, or a verdict on a resubmission; null when items have ended
 * @param summary the final one as JSON, where it could be put together without reading the view
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Change(
        Source source, RequestName name, long run, @Nullable Result result, byte @Nullable [] summary) {
    /** Where on the results topic it came from. */
    public record Source(int partition, long offset) {}

    /** The submission that this answers. */
    public @Nullable String nonce() {
        if (result instanceof Result.RequestChanged changed) {
            return changed.nonce();
        }
        return result instanceof Result.Resubmitted verdict ? verdict.nonce() : null;
    }
}
