package dev.berth.ops.chaos;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One request for machines and what followed it, as its sender saw it.
 *
 * @param kept the instances that Berth reported as made, unless it then reported them removed
 * @param lost a request that was accepted and never answered
 * @param wrong an answer that was not the right one
 */
record Job(
        String id,
        int asked,
        Set<String> kept,
        @Nullable String lost,
        @Nullable String wrong) {}
