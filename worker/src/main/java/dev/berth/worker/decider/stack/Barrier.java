package dev.berth.worker.decider.stack;

import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/** Holds back every later step until every earlier one has ended. */
public record Barrier() implements Work {
    @Override
    public Progress advance(Turn turn) {
        return Progress.DONE;
    }

    @Override
    public Role role() {
        return Role.BARRIER;
    }
}
