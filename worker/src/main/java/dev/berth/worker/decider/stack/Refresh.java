package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.work.Removals;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads the provider and records drift without reverting it. The next apply repairs it. */
public final class Refresh {
    private static final Result.Task TASK = new Result.Task("read", "read", "machine");

    private Refresh() {}

    public static void compile(OpenRun run, Op.Refresh op) {
        Inventory inventory = run.inventory();
        Machines machines = inventory.machines();
        Stream<Machine> candidates = op.stack() == null
                ? machines.topLevelFrom(0).flatMap(host -> Lists.reverse(new Removals(run).tree(host)).stream())
                : ofStack(inventory, inventory.stacks().get(op.stack()))
                        .distinct()
                        .map(machines::find)
                        .filter(Objects::nonNull);
        List<Machine> readable = candidates
                .filter(ReadMachine::isReadable)
                .limit(Limits.ITEMS + 1)
                .toList();
        if (readable.size() > Limits.ITEMS) {
            throw Fault.of(
                            ErrorCode.LIMIT_EXCEEDED,
                            "a refresh is limited to " + Limits.ITEMS + " machines, and there are more")
                    .withHint("refresh one stack at a time")
                    .refusal();
        }
        run.outline(outline -> outline.doing(TASK));
        readable.forEach(machine -> run.add(new ReadMachine(machine.id(), 0, 0), Subject.of(machine.id())));
        run.add(new CountDrift(), null);
        run.leaveForRetry(op);
    }

    private static Stream<MachineId> ofStack(Inventory inventory, Stack stack) {
        Applications applications = inventory.applications();
        return inventory
                .stacks()
                .members(stack.name())
                .values()
                .flatMap(member -> member.machine() != null
                        ? Stream.of(member.machine())
                        : applications.units(member.name()).map(unit -> requireNonNull(applications.machineOf(unit))))
                .flatMap(machine -> Stream.of(machine.root(), machine));
    }

    /** The last step of a refresh, which words its summary. */
    public record CountDrift() implements Work {
        @Override
        public Progress advance(Turn turn) {
            long drifted = turn.run()
                    .steps()
                    .filter(step -> step.subject() != null && step.subject().drift() != null)
                    .count();
            String of = Spelling.count(turn.run().marks().get(OpenRun.Mark.ITEMS), "machine");
            turn.run()
                    .outline(outline ->
                            outline.saying(drifted == 0 ? "no drift in " + of : drifted + " of " + of + " drifted"));
            return Progress.DONE;
        }

        @Override
        public Role role() {
            return Role.BARRIER;
        }
    }
}
