package dev.berth.schemas.summary;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one answer to a request.
 *
 * @param replayed set in the answer to a submission that repeated an earlier one, and so did nothing
 * @param expiresAt when the lease on what it made ran out, or will, unless renewed
 * @param items the first page of those that have ended; {@code next} is the cursor for the rest
 */
public record Summary(
        String id,
        String model,
        @Nullable String provider,
        String op,
        RequestState state,
        String message,
        Counts counts,
        List<ErrorGroup> errors,
        List<String> notices,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean simulated,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean dryRun,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean replayed,
        @Nullable String manager,
        @Nullable String sender,
        @Nullable Instant acceptedAt,
        @Nullable Instant endedAt,
        @Nullable Instant expiresAt,
        @Nullable String stack,
        @Nullable Long revision,
        @Nullable Steps steps,
        @Nullable List<FieldConflict> conflicts,
        List<Item> items,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String next) {}
