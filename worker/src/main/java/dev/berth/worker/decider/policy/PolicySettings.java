package dev.berth.worker.decider.policy;

import org.jspecify.annotations.Nullable;

/**
 * One entry of the configuration's {@code policies}.
 *
 * @param rule a CEL expression that is true for the machines that it allows
 * @param message what a refused user is told; without one, the rule
 */
public record PolicySettings(
        String name, String rule, @Nullable String message) {}
