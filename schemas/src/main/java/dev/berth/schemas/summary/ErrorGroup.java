package dev.berth.schemas.summary;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Failures with one cause: the first one's words, how many there are, and the indexes of the first few items. */
public record ErrorGroup(
        ErrorCode code,
        String message,
        int count,
        List<Integer> items,
        boolean retryable,
        @Nullable String hint,
        @Nullable String field,
        @Nullable Position at) {}
