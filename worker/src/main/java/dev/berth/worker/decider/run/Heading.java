package dev.berth.worker.decider.run;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What never changes about a run: one request as the decider took it in.
 *
 * @param number counts up from 1 within the partition
 */
public record Heading(
        long number,
        String model,
        String id,
        @Nullable String nonce,
        String op,
        boolean dryRun,
        String manager,
        String sender,
        long acceptedAt,
        Duration timeout,
        Map<String, String> trace) {}
