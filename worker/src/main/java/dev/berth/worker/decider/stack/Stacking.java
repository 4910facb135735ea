package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.Result;
import dev.berth.worker.decider.bundle.Bundle;
import dev.berth.worker.decider.bundle.BundleReader;
import dev.berth.worker.decider.bundle.Layout;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.WaitingLine;
import dev.berth.worker.decider.work.Deferral;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Compiles the ops on stacks. A plan is a dry run of the same code. */
public final class Stacking {
    private static final Result.Task APPLY = new Result.Task("apply", "applied", "resource");
    private static final Result.Task DESTROY = new Result.Task("delete", "deleted", "resource");
    private static final Bundle NOTHING = new Bundle(Map.of(), Map.of(), List.of());
    private static final Duration TURN_CHECK = Duration.ofMillis(100);

    private Stacking() {}

    public static void apply(OpenRun run, Op.Apply op) {
        awaitTurn(run, op.stack());
        Plan plan = new Plan(run, op.stack(), APPLY, op.force());
        plan.checkRevision(op.ifRevision());
        BundleReader.Reading reading = BundleReader.read(
                op.bundle(), requireNonNullElse(op.source(), op.stack()), op.overlays(), op.overlaySources());
        reading.faults().forEach(plan::faultInFile);
        reading.bundle().notices().forEach(plan::notice);
        compile(plan, reading.bundle(), op.allowDestroy(), false);
        run.leaveForRetry(op.guarded(op.allowDestroy(), null));
    }

    public static void destroy(OpenRun run, Op.DestroyStack op) {
        awaitTurn(run, op.stack());
        run.inventory().stacks().get(op.stack());
        Plan plan = new Plan(run, op.stack(), DESTROY, false);
        plan.checkRevision(op.ifRevision());
        compile(plan, NOTHING, true, true);
        run.leaveForRetry(new Op.DestroyStack(op.stack(), null));
    }

    /** Creates and updates come first, each as soon as it can. Deletes follow them all, dependants first. */
    private static void compile(Plan plan, Bundle bundle, boolean allowDestroy, boolean destroying) {
        OpenRun run = plan.run();
        run.inventory().stacks().begin(plan.stack(), run.number());

        ApplicationPlanner applications = new ApplicationPlanner(plan, bundle);
        Layout layout = Layout.of(bundle, entry -> applications.unitsWanted(entry.name()));
        layout.faults().forEach(plan::fault);
        Storage storage = new Storage(plan, bundle, applications, layout.slots());
        DeclaredMachines declared = new DeclaredMachines();
        MachineDeletes deletes = new MachineDeletes(plan, declared);
        new MachinePlanner(plan, storage, declared, deletes).plan(bundle);
        plan.resumeDeletes();
        UnitPlanner units = new UnitPlanner(plan, declared, storage);
        applications.plan(layout.slots(), units);

        run.add(new Barrier(), null);
        plan.addVacancyDeletes();
        deletes.addSteps(units::isLeaving);
        run.add(new Barrier(), null);
        applications.addDeletes();
        run.add(new CloseStack(destroying, applications.placementsToRecord()), null);
        plan.conclude(allowDestroy);
    }

    private static void awaitTurn(OpenRun run, String name) {
        Stack stack = run.inventory().stacks().find(name);
        OpenRun last = stack == null ? null : run.workspace().runs().find(stack.run());
        String line = "stack/" + name;
        Long first = new WaitingLine(run.workspace(), run.heading().model(), line).head();
        if (!run.heading().dryRun()
                && ((last != null && !last.hasEnded()) || (first != null && first < run.number()))) {
            throw new Deferral(line, TURN_CHECK);
        }
    }
}
