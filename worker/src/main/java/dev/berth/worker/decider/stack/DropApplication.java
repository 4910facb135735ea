package dev.berth.worker.decider.stack;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/** Deletes an application whose units a stack has dropped. */
public record DropApplication(String application) implements Work {
    @Override
    public Progress advance(Turn turn) {
        Applications applications = turn.inventory().applications();
        if (applications.census(application).units() > 0) {
            return new Progress.Failed(Fault.of(
                            ErrorCode.DEPENDENCY_FAILED,
                            "application " + application + " has been given new units since")
                    .withHint("apply again to delete those too"));
        }
        applications.remove(application);
        return Progress.DONE;
    }
}
