package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.Target;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.inventory.Targets;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares one machine with its instance. One "not found" is no proof, so a machine is missing only after several. */
public record ReadMachine(MachineId machine, int misses, long notBefore) implements Work {
    private static final int MISSES_FOR_PROOF = 3;
    private static final long PAUSE_MILLIS = 1000;

    static boolean isReadable(Machine machine) {
        return machine.status().token() != null
                && (machine.state() == MachineState.RUNNING || machine.state() == MachineState.MISSING);
    }

    @Override
    public Progress advance(Turn turn) {
        Machine found = settled(turn);
        if (found == null) {
            return Progress.DONE;
        }
        if (turn.workspace().now() < notBefore) {
            return new Progress.Later(
                    Duration.ofMillis(notBefore - turn.workspace().now()), "a second look");
        }
        Target target = Targets.of(turn.inventory(), found);
        return new Progress.Ask(
                spec -> new Call.Read(target, spec),
                turn.machines().blueprint(found).spec());
    }

    @Override
    public Progress answered(Turn turn, Answer answer) {
        Machine found = settled(turn);
        if (found == null) {
            return Progress.DONE;
        }
        if (answer instanceof Answer.Seen seen) {
            List<String> drift = Stream.concat(
                            seen.running() ? Stream.empty() : Stream.of("stopped"), seen.resized().stream())
                    .toList();
            // A stopped instance has no address, and containers are still reached through the one that it had.
            Instance instance = seen.running()
                    ? seen.instance()
                    : requireNonNull(found.status().instance());
            return record(turn, found, found.status().cameUp(instance), drift);
        }
        if (!(answer instanceof Answer.Gone)) {
            return Progress.unfinished(answer);
        }
        return misses + 1 < MISSES_FOR_PROOF
                ? new Progress.Become(
                        new ReadMachine(machine, misses + 1, turn.workspace().now() + PAUSE_MILLIS))
                : record(turn, found, found.status().vanished(), List.of("missing"));
    }

    /** Null if the machine has gone, or another step is changing it and so knows better. */
    private @Nullable Machine settled(Turn turn) {
        Machine found = turn.machines().find(machine);
        return found != null
                        && isReadable(found)
                        && !turn.workspace().runs().isLive(found.status().step())
                ? found
                : null;
    }

    private static Progress record(Turn turn, Machine machine, Status status, List<String> drift) {
        if (drift.isEmpty()) {
            turn.machines().setStatus(machine, status);
        } else {
            turn.machines()
                    .setStatus(
                            machine,
                            status.withTrouble(
                                    Status.Trouble.of(Fault.of(ErrorCode.DRIFTED, String.join(", ", drift)))));
            turn.run().describe(turn.index(), subject -> subject.drifted(drift));
        }
        return Progress.DONE;
    }
}
