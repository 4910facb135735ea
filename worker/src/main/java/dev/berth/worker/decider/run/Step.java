package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.decider.inventory.StepRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change in a request's graph. Steps that wait for another form a list through their {@code nextWaiter}, so
 * waiting costs no entry of its own, whichever run the other step is in.
 *
 * @param item its index among the run's items, if it has a subject
 * @param after steps of the same run that must succeed first
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record Step(
        Work work,
        @Nullable Subject subject,
        int item,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Integer> after,
        boolean ended,
        @Nullable Fault fault,
        boolean parked,
        @Nullable StepRef nextWaiter,
        @Nullable StepRef firstWaiter) {
    public Step {
        after = requireNonNullElse(after, List.of());
    }

    static Step of(Work work, @Nullable Subject subject, int item, List<Integer> after) {
        return new Step(work, subject, item, after, false, null, false, null, null);
    }

    Step doing(Work work) {
        return new Step(work, subject, item, after, ended, fault, parked, nextWaiter, firstWaiter);
    }

    Step about(Subject subject) {
        return new Step(work, subject, item, after, ended, fault, parked, nextWaiter, firstWaiter);
    }

    Step ended(@Nullable Fault fault) {
        return new Step(work, subject, item, after, true, fault, false, nextWaiter, null);
    }

    Step parkedBefore(@Nullable StepRef next) {
        return new Step(work, subject, item, after, ended, fault, true, next, firstWaiter);
    }

    Step woken() {
        return new Step(work, subject, item, after, ended, fault, false, null, firstWaiter);
    }

    Step awaitedBy(StepRef waiter) {
        return new Step(work, subject, item, after, ended, fault, parked, nextWaiter, waiter);
    }
}
