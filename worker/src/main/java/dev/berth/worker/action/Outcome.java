package dev.berth.worker.action;

import org.jspecify.annotations.Nullable;

/** The answer to one task. For a create it repeats the target, so that an instance nobody wants any more is found. */
public record Outcome(
        Ticket ticket, Answer answer, @Nullable Target created) {}
