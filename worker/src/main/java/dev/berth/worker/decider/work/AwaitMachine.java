package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import java.util.Optional;

/** Succeeds when a machine that this step does not create is running: a unit's, or one that was recorded. */
public record AwaitMachine(MachineId machine) implements Work {
    @Override
    public Progress advance(Turn turn) {
        UnitName unit = turn.unit();
        if (unit != null && !machine.equals(turn.inventory().applications().machineOf(unit))) {
            return new Progress.Failed(
                    Fault.of(ErrorCode.CANCELLED, "unit " + unit + " was removed before it was ready"));
        }
        Machine found = turn.machines().find(machine);
        return found == null
                ? new Progress.Failed(turn.machines().notFound(machine))
                : unlessRunning(turn, found).orElse(Progress.DONE);
    }

    /** What a step that needs the machine must do instead of going on. */
    public static Optional<Progress> unlessRunning(Turn turn, Machine needed) {
        Status status = needed.status();
        if (status.state() == MachineState.RUNNING) {
            return Optional.empty();
        }
        if (status.state() == MachineState.PENDING && turn.workspace().runs().isLive(status.step())) {
            return Optional.of(new Progress.WaitFor(requireNonNull(status.step())));
        }
        Status.Trouble trouble = status.trouble();
        String reason = status.state() == MachineState.FAILED && trouble != null
                ? " failed: " + trouble.fault().message()
                : " is " + status.state();
        return Optional.of(new Progress.Failed(
                Fault.of(ErrorCode.DEPENDENCY_FAILED, "its host, machine " + needed.id() + "," + reason)));
    }
}
