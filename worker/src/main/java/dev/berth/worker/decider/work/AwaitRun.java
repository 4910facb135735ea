package dev.berth.worker.decider.work;

import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import java.time.Duration;

/** Succeeds when another run has ended. */
public record AwaitRun(long run) implements Work {
    @Override
    public Progress advance(Turn turn) {
        OpenRun other = turn.workspace().runs().find(run);
        return other == null || other.hasEnded()
                ? Progress.DONE
                : new Progress.Later(Duration.ofMillis(50), "the request to stop");
    }
}
