package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Token;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Targets;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/** Brings a pending machine up, once its host is. If it fails, the machine stays listed and its instance goes. */
public record CreateMachine(MachineId machine) implements Work {
    @Override
    public Progress advance(Turn turn) {
        Machine host = machine.parent().map(turn.machines()::get).orElse(null);
        return host == null
                ? new Progress.Launch(machine)
                : AwaitMachine.unlessRunning(turn, host).orElseGet(() -> new Progress.Launch(machine));
    }

    @Override
    public Progress answered(Turn turn, Answer answer) {
        if (!(answer instanceof Answer.Ready ready)) {
            return Progress.unfinished(answer);
        }
        Machine created = requireNonNull(turn.held(machine));
        turn.machines().setStatus(created, created.status().cameUp(ready.instance()));
        return Progress.DONE;
    }

    @Override
    public Fault failed(Turn turn, Fault cause) {
        Fault fault = inContext(turn, cause);
        noteIfInLaunch(turn);
        Machine held = turn.held(machine);
        if (held != null) {
            turn.machines().setStatus(held, held.status().didNotComeUp(fault));
            if (held.status().token() != null) {
                turn.workspace().runner().cleanUp(turn.run(), Discard.abandoning(turn, held));
            }
        }
        return fault;
    }

    private void noteIfInLaunch(Turn turn) {
        Machine found = turn.machines().find(machine);
        Token token = found == null ? null : found.status().token();
        if (found != null && token != null && token.size() > 1) {
            turn.workspace().abandoned().dropFromLaunch(turn.run().number(), Targets.of(turn.inventory(), found));
        }
    }

    private Fault inContext(Turn turn, Fault cause) {
        String message = cause.message();
        if (cause.code() == ErrorCode.TIMEOUT && machine.isContainer()) {
            message += " (its host is machine " + machine.parent().orElseThrow() + ")";
        }
        UnitName unit = turn.unit();
        return cause.withMessage(
                unit == null ? message : "cannot create the machine for unit " + unit + ": " + message);
    }
}
