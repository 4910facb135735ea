package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Provenance;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.work.MachineChecker;
import dev.berth.worker.decider.work.Placer;
import dev.berth.worker.decider.work.UnitPlacer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds or makes the machine that a unit is to move to. That is left until its turn comes, so that a rolling
 * replacement needs room for only {@code max-surge} more machines, and one that stops leaves no trace of the rest.
 *
 * @param brought the disks of other units that will share the machine
 */
public record ReplaceUnit(UnitName unit, Destination destination, List<Volume> brought, boolean rolling)
        implements Work {
    @Override
    public Progress advance(Turn turn) {
        OpenRun run = turn.run();
        Applications applications = turn.inventory().applications();
        if (applications.machineOf(unit) == null) {
            return Progress.DONE;
        }
        if (rolling && turn.inventory().stacks().get(stackOf(turn)).halted().contains(unit.application())) {
            return new Progress.Failed(Fault.of(
                    ErrorCode.DEPENDENCY_FAILED,
                    "skipped, since another unit of " + unit.application() + " could not be replaced"));
        }
        if (turn.inventory().model().removing()) {
            return new Progress.Failed(Fault.of(ErrorCode.MODEL_REMOVING, "the model is being destroyed"));
        }
        try {
            Placement placement = destination.placement(applications);
            if (placement instanceof Placement.OnMachine on) {
                return new Progress.Become(new MoveUnit(unit, on.machine(), false, rolling));
            }
            Application application = applications.get(unit.application());

            MachineSpec spec = Specs.withVolumes(application.template(), brought);
            MachineChecker.Checked checked = new UnitPlacer(
                            run, application, spec, new Provenance(run.heading().id(), run.number(), null))
                    .check(placement);
            int first = run.size();
            MachineId made = new Placer(run).make(checked, id -> null);
            IntStream.range(first, run.size()).forEach(run::expedite);
            return new Progress.Become(new MoveUnit(unit, made, true, rolling));
        } catch (Refusal refusal) {
            return new Progress.Failed(refusal.fault());
        }
    }

    @Override
    public Fault failed(Turn turn, Fault fault) {
        if (rolling) {
            turn.inventory().stacks().halt(stackOf(turn), unit.application());
        }
        return fault;
    }

    static String stackOf(Turn turn) {
        return requireNonNull(turn.run().outline().plan()).stack();
    }
}
