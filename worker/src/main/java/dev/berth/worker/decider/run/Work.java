package dev.berth.worker.decider.run;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of step does. It looks at the state as it is whenever it is advanced, so it can be advanced again
 * after any wait. Implementations are stored, under their simple name, and are listed in {@code WorkTypes}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
public interface Work {
    /** How a step stands to the rest of its run. */
    enum Role {
        TASK,
        /** Goes on after the run is stopped, for as long as there is progress. */
        CLEAN_UP,
        /** Runs once every earlier step has ended, even in a stopped run, and holds back every later one. */
        BARRIER
    }

    Progress advance(Turn turn);

    /** What follows from the provider's answer to the call that {@link #advance} asked for. */
    default Progress answered(Turn turn, Answer answer) {
        return Progress.unfinished(answer);
    }

    /** Leaves the state true after the step has failed, for any reason, and gives the fault to report. */
    default Fault failed(Turn turn, Fault fault) {
        return fault;
    }

    /** The machine that it works on. */
    default @Nullable MachineId machine() {
        return null;
    }

    default Role role() {
        return Role.TASK;
    }

    /** Whether a call that has been sent is worth seeing through when the run is stopped. */
    default boolean finishesOnceAsked() {
        return false;
    }
}
