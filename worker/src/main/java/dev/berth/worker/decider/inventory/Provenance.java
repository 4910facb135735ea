package dev.berth.worker.decider.inventory;

import org.jspecify.annotations.Nullable;

/**
 * The request that made a machine.
 *
 * @param lease the run whose lease the machine ends with
 */
public record Provenance(String request, long run, @Nullable Long lease) {}
