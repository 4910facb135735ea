package dev.berth.worker.decider.run;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import org.jspecify.annotations.Nullable;

/**
 * A step that holds a place in the window.
 *
 * @param attempt the only one whose outcome counts; 0 while the step rests between attempts
 * @param dueAt when to ask again: after a rest, or after too long a silence
 * @param waitingFor what the provider last said that it was waiting for
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"step", "attempt", "failures", "since", "dueAt", "waitingFor"})
public record Flight(
        int step,
        int attempt,
        int failures,
        long since,
        long dueAt,
        @Nullable String waitingFor) {
    boolean isResting() {
        return attempt == 0;
    }

    Flight asking(int attempt, long dueAt) {
        return new Flight(step, attempt, failures, since, dueAt, waitingFor);
    }

    Flight resting(long until, String waitingFor) {
        return new Flight(step, 0, 0, since, until, waitingFor);
    }

    Flight backingOff(long until) {
        return new Flight(step, 0, failures + 1, since, until, null);
    }
}
