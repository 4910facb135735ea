package dev.berth.worker.decider.work;

import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/** For an item that was settled when its request was checked. */
public record Nothing() implements Work {
    @Override
    public Progress advance(Turn turn) {
        return Progress.DONE;
    }
}
