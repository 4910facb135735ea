package dev.berth.worker.decider.state;

import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.ResultKey;
import org.jspecify.annotations.Nullable;

/** One record for the results topic. A null result says that what the key names is gone. */
public record Publication(ResultKey key, @Nullable Result result) {
    public static Publication of(Result result) {
        return new Publication(result.key(), result);
    }

    public static Publication gone(ResultKey key) {
        return new Publication(key, null);
    }
}
