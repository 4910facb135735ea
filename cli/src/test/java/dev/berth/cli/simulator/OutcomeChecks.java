package dev.berth.cli.simulator;

import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Ticket;
import dev.berth.worker.decider.Input;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.run.Decision;
import java.util.HashMap;
import java.util.Map;

/** Knows which attempts are still awaited, and so which outcomes must change nothing. */
final class OutcomeChecks {
    private final Map<StepRef, Ticket> awaited = new HashMap<>();

    void check(Partition.Committed committed) {
        Decision decision = committed.decision();
        if (committed.input() instanceof Input.Answered answered && !committed.sabotaged()) {
            boolean allStale = true;
            for (Outcome outcome : answered.outcomes()) {
                Ticket ticket = outcome.ticket();
                boolean ofNoStep = ticket.step() < 0;
                allStale &= !ofNoStep && !awaited.remove(stepOf(ticket), ticket);
            }
            Invariant.STALE_OUTCOMES_CHANGE_NOTHING.check(
                    !allStale || decision.results().isEmpty(), "%s led to %s", answered, decision.results());
        }
        decision.actions()
                .forEach(action -> action.tasks().forEach(task -> awaited.put(stepOf(task.ticket()), task.ticket())));
    }

    private static StepRef stepOf(Ticket ticket) {
        return new StepRef(ticket.run(), ticket.step());
    }
}
