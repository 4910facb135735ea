package dev.berth.worker.decider.op;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.Nothing;

final class Unprotect {
    private Unprotect() {}

    static void compile(OpenRun run, Op.Unprotect op) {
        Machines machines = run.inventory().machines();
        run.outline(outline -> outline.doing(Tasks.UNPROTECT_MACHINES));
        for (MachineId id : RemoveMachines.listed(run, op.machines())) {
            Machine machine = machines.find(id);
            if (machine == null) {
                run.refuse(new Nothing(), Subject.of(id), machines.notFound(id));
                continue;
            }
            Blueprint blueprint = machines.blueprint(machine);
            if (blueprint.is(Blueprint.Trait.PROTECTED)) {
                machines.rebuild(
                        machine, run.inventory().blueprints().add(blueprint.without(Blueprint.Trait.PROTECTED)));
            }
            run.add(new Nothing(), Subject.of(id));
        }
    }
}
