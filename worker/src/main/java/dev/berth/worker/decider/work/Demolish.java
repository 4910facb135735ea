package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.work.RemoveMachine.Option;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Removes a model's machines a round at a time, from top-level machine {@code from} on, and then the model. */
public record Demolish(long from) implements Work {
    private static final int MACHINES_PER_ROUND = 50_000;

    /** Adds one round of removals, and the step that follows it. */
    public static void addRound(OpenRun run, long from) {
        Removals removals = new Removals(run);
        List<MachineId> round = new ArrayList<>();
        long next = from;
        Iterator<Machine> hosts = run.inventory().machines().topLevelFrom(from).iterator();
        while (round.size() < MACHINES_PER_ROUND && hosts.hasNext()) {
            Machine host = hosts.next();
            removals.tree(host).forEach(machine -> round.add(machine.id()));
            next = host.id().number() + 1;
        }
        removals.removeAll(round, Set.of(Option.FORCE));
        run.add(new Demolish(next), null);
    }

    @Override
    public Progress advance(Turn turn) {
        OpenRun run = turn.run();
        Inventory inventory = turn.inventory();
        if (run.stop() == null && turn.machines().topLevelFrom(from).findFirst().isPresent()) {
            addRound(run, from);
            run.report().announce(RequestState.RUNNING);
            turn.workspace().runner().holdBackPublication(run);
        } else if (turn.machines().topLevelFrom(0).findFirst().isEmpty()) {
            inventory.destroy();
            run.outline(outline ->
                    outline.saying("destroyed model " + inventory.ref().name()));
        } else {
            inventory.setModel(inventory.model().removedBy(null));
            run.outline(outline -> outline.saying(null).noting("the model is kept, since it still has machines"));
            if (run.marks().get(OpenRun.Mark.FAILED_ITEMS) == 0) {
                run.refuse(new Nothing(), Subject.NOTHING, requireNonNull(run.stop()));
            }
        }
        return Progress.DONE;
    }

    @Override
    public Role role() {
        return Role.BARRIER;
    }
}
