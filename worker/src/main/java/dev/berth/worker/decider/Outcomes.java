package dev.berth.worker.decider;

import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.decider.work.Surveys;
import java.util.ArrayList;
import java.util.List;

/** Gives each outcome to whatever asked for it. */
final class Outcomes {
    private Outcomes() {}

    static Workspace apply(Workspace workspace, Input.Answered answered) {
        ModelRef model = answered.model();
        Sweeper sweeper = new Sweeper(workspace);
        List<Outcome> stale = new ArrayList<>();
        for (Outcome outcome : answered.outcomes()) {
            int step = outcome.ticket().step();
            if (step == Surveys.STEP) {
                new Surveys(workspace).answered(model, outcome);
            } else if (step == Sweeper.STEP) {
                sweeper.answered(model, outcome);
            } else if (!workspace.runner().accept(outcome)) {
                stale.add(outcome);
            }
        }
        sweeper.suspect(model, stale);
        return workspace;
    }
}
