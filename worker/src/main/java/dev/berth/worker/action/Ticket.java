package dev.berth.worker.action;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/** Matches an outcome to the attempt that asked for it. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"run", "step", "attempt"})
public record Ticket(long run, int step, int attempt) {}
