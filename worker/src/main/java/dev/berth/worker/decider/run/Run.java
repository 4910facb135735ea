package dev.berth.worker.decider.run;

import dev.berth.schemas.error.Fault;
import dev.berth.worker.decider.state.Counters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run as it is stored, from acceptance until its id is forgotten. {@link OpenRun} works on it. */
public record Run(
        Heading heading,
        Outline outline,
        Stage stage,
        @Nullable String line,
        @Nullable Fault stop,
        Counters.@Nullable Values marks,
        List<Flight> flights) {
    /** A run only ever moves down this list, though it may skip stages. */
    public enum Stage {
        /** Accepted, and waiting its turn to be checked. */
        WAITING,
        RUNNING,
        /** Cancelled, timed out or aborted. What is left fails, and only clean-up goes on. */
        STOPPING,
        /** Clean-up has stalled too, and is left to the sweep. */
        GIVING_UP,
        /** Even stopping it threw, so its steps are ended without running any of their code. */
        BROKEN,
        ENDED
    }
}
