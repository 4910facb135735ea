package dev.berth.worker.decider.work;

import dev.berth.schemas.inventory.MachineState;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Target;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Targets;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/**
 * Deletes whatever carries an abandoned token, so that it need not wait for the sweep. It soon gives up: the token is
 * on the abandoned list, and the sweep keeps at it.
 */
public record Discard(Target target) implements Work {
    private static final int RETRIES = 3;

    /** Puts the machine's token on the abandoned list. */
    static Discard abandoning(Turn turn, Machine machine) {
        Target target = Targets.of(turn.inventory(), machine);
        long lastCallAt = turn.workspace().now();
        if (target.token().size() > 1 && machine.status().instance() == null) {
            // The rest of its launch may go on asking for all of it, until their request's deadline.
            lastCallAt = Math.max(lastCallAt, latestDeadline(turn, machine));
        }
        turn.workspace().abandoned().add(turn.inventory().ref(), target, lastCallAt);
        return new Discard(target);
    }

    @Override
    public Progress advance(Turn turn) {
        return Progress.delete(target);
    }

    @Override
    public Progress answered(Turn turn, Answer answer) {
        if (answer instanceof Answer.InProgress
                || (answer instanceof Answer.Failed failed && failed.isTransient() && turn.failures() < RETRIES)) {
            return Progress.unfinished(answer);
        }
        Machine machine = turn.machines().find(target.machine());
        if (answer instanceof Answer.Failed failure) {
            return turn.run().step(turn.index()).subject() == null
                    ? Progress.DONE
                    : new Progress.Failed(failure.fault());
        }
        if (machine != null
                && machine.state() == MachineState.FAILED
                && target.token().equals(machine.status().token())) {
            turn.machines().setStatus(machine, machine.status().withToken(null));
        }
        return Progress.DONE;
    }

    @Override
    public Role role() {
        return Role.CLEAN_UP;
    }

    private static long latestDeadline(Turn turn, Machine machine) {
        long latest = turn.run().marks().get(OpenRun.Mark.DEADLINE);
        OpenRun maker = turn.workspace()
                .runs()
                .find(turn.machines().blueprint(machine).provenance().run());
        while (maker != null) {
            latest = maker.hasEnded() ? latest : Math.max(latest, maker.marks().get(OpenRun.Mark.DEADLINE));
            long retry = maker.marks().get(OpenRun.Mark.RETRIED_BY);
            maker = retry == 0 ? null : turn.workspace().runs().find(retry);
        }
        return latest;
    }
}
