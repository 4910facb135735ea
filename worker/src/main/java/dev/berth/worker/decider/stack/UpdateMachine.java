package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Target;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.inventory.Targets;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;

/**
 * Changes a machine in place. Its record changes only when the provider has.
 *
 * @param member the place that is held for it among the new blueprint's machines, which keeps that blueprint stored
 */
public record UpdateMachine(MachineId machine, long blueprint, long member) implements Work {
    @Override
    public Progress advance(Turn turn) {
        Machine found = turn.machines().find(machine);
        if (found == null) {
            return new Progress.Failed(turn.machines().notFound(machine));
        }
        StepRef other = found.status().step();
        if (turn.held(machine) == null && turn.workspace().runs().isLive(other)) {
            return new Progress.WaitFor(requireNonNull(other));
        }
        if (found.state() != MachineState.RUNNING) {
            return new Progress.Failed(
                    Fault.of(ErrorCode.MACHINE_UNAVAILABLE, machine.describe() + " is " + found.state()));
        }
        turn.machines().setStatus(found, found.status().withStep(turn.ref()));
        Target target = Targets.of(turn.inventory(), found);
        return new Progress.Ask(
                spec -> new Call.Update(target, spec),
                turn.inventory().blueprints().get(blueprint).spec());
    }

    @Override
    public Progress answered(Turn turn, Answer answer) {
        if (answer instanceof Answer.Gone) {
            return new Progress.Failed(Fault.of(ErrorCode.DRIFTED, "the provider cannot find " + machine.describe())
                    .withHint("run berth refresh, and apply again to bring it back"));
        }
        if (!(answer instanceof Answer.Ready ready)) {
            return Progress.unfinished(answer);
        }
        Machine held = requireNonNull(turn.held(machine));
        turn.machines().setStatus(held, held.status().cameUp(ready.instance()));
        turn.machines().rebuild(turn.machines().get(machine), blueprint, member);
        return Progress.DONE;
    }

    /** The provider may have done part of it, so the next apply must ask again whatever the file then says. */
    @Override
    public Fault failed(Turn turn, Fault fault) {
        turn.inventory().blueprints().leave(blueprint, member);
        Machine held = turn.held(machine);
        if (held != null) {
            Fault drift = Fault.of(ErrorCode.DRIFTED, "an update did not finish: " + fault.message());
            turn.machines().setStatus(held, held.status().withStep(null).withTrouble(Status.Trouble.of(drift)));
        }
        return fault;
    }

    @Override
    public boolean finishesOnceAsked() {
        return true;
    }
}
