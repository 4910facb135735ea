package dev.berth.worker.decider.work;

import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/** For an item refused before it had a machine. A {@code retry} starts it again from the op that the run left. */
public record NeverPlaced() implements Work {
    @Override
    public Progress advance(Turn turn) {
        throw new IllegalStateException("a refused item has already ended");
    }
}
