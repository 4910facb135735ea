package dev.berth.worker.execute;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Ticket;
import dev.berth.worker.action.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Jobs for the machines of one model. */
final class Jobs {
    private static final ModelRef MODEL = new ModelRef("m", "uuid", "cloud");

    private Jobs() {}

    static Job create(String machine) {
        return job(new Call.Create(target(MachineId.parse(machine)), 0, 0));
    }

    static Job delete(String machine) {
        return job(new Call.Delete(target(MachineId.parse(machine))));
    }

    private static Job job(Call call) {
        Action.Task task = new Action.Task(new Ticket(1, 0, 1), call);
        return new Job(new Action(MODEL, 0, List.of(MachineSpec.of(Base.DEFAULT)), List.of(task)), task, () -> {});
    }

    private static Target target(MachineId machine) {
        List<Host> hosts = new ArrayList<>();
        for (Optional<MachineId> host = machine.parent();
                host.isPresent();
                host = host.get().parent()) {
            hosts.add(0, new Host(host.get(), "instance-" + host.get(), List.of(), null));
        }
        return new Target(machine, new Token(machine.text().hashCode(), 0, 1), "name", hosts, null, List.of(), null);
    }
}
