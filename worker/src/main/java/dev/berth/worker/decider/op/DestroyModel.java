package dev.berth.worker.decider.op;

import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.work.Demolish;
import dev.berth.worker.decider.work.Gate;

final class DestroyModel {
    private DestroyModel() {}

    static void compile(OpenRun run) {
        Inventory inventory = run.inventory();
        Gate gate = new Gate(run);
        inventory
                .blueprints()
                .protectedMachines()
                .findFirst()
                .map(inventory.machines()::get)
                .ifPresent(gate::checkRemovable);
        inventory
                .applications()
                .all()
                .filter(Application::protect)
                .forEach(application -> inventory
                        .applications()
                        .units(application.name())
                        .findFirst()
                        .ifPresent(gate::checkRemovable));
        inventory.setModel(inventory.model().removedBy(run.number()));
        run.outline(outline -> outline.doing(Tasks.REMOVE_MACHINES));
        if (run.heading().dryRun()) {
            Ops.say(run, "destroy", "destroyed", "model " + inventory.ref().name());
        }
        Demolish.addRound(run, 0);
        run.leaveForRetry(new Op.DestroyModel());
    }
}
