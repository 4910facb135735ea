package dev.berth.worker.decider.op;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.Nothing;
import dev.berth.worker.decider.work.Removals;
import java.util.ArrayList;
import java.util.List;

final class RemoveUnits {
    private RemoveUnits() {}

    static void compile(OpenRun run, Op.RemoveUnits op) {
        List<UnitName> units = new ArrayList<>();
        for (String text : op.units()) {
            try {
                units.add(UnitName.parse(text));
            } catch (Refusal refusal) {
                run.refuse(new Nothing(), Subject.NOTHING, refusal.fault().withField("units"));
            }
        }
        remove(run, units);
    }

    static void withApplication(OpenRun run, Op.RemoveApplication op) {
        Applications applications = run.inventory().applications();
        String name = applications.get(op.application()).name();
        Limits.checkItems("application", applications.census(name).units());
        List<UnitName> units = applications.units(name).toList();
        units.forEach(new Gate(run)::checkRemovable);
        remove(run, units);
        applications.remove(name);
        if (units.isEmpty()) {
            Ops.say(run, "remove", "removed", "application " + name);
        }
    }

    static void remove(OpenRun run, List<UnitName> units) {
        run.outline(outline -> outline.doing(Tasks.REMOVE_UNITS));
        units.forEach(new Removals(run)::removeUnit);
    }
}
