package dev.berth.worker.decider.op;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.Nothing;

final class Unprotect {
    private Unprotect() {}

    static void compile(OpenRun run, Op.Unprotect op) {
        Machines machines = run.inventory().machines();
        run.outline(outline ->
                outline.doing(op.applications().isEmpty() ? Tasks.UNPROTECT_MACHINES : Tasks.UNPROTECT_RESOURCES));
        for (MachineId id : RemoveMachines.listed(run, op.machines())) {
            try {
                machines.dropTrait(id, Blueprint.Trait.PROTECTED);
                run.add(new Nothing(), Subject.of(id));
            } catch (Refusal refusal) {
                run.refuse(new Nothing(), Subject.of(id), refusal.fault());
            }
        }
        op.applications().forEach(name -> lift(run, name));
    }

    /** An apply cannot always do this: one that has a unit to replace is refused for the protection that it would lift. */
    private static void lift(OpenRun run, String name) {
        Applications applications = run.inventory().applications();
        try {
            Application application = applications.get(name);
            if (application.protect()) {
                applications.put(application.with(application.fields().withValue("protect", "false")));
            }
            run.add(new Nothing(), Subject.NOTHING);
        } catch (Refusal refusal) {
            run.refuse(new Nothing(), Subject.NOTHING, refusal.fault().withField("applications"));
        }
    }
}
