package dev.berth.worker.decider.inventory;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import java.util.List;

/** Says how a provider finds a machine's instance. */
public final class Targets {
    private static final int MAX_NAME_LENGTH = 56;

    private Targets() {}

    /** The machine must have a token. */
    public static Target of(Inventory inventory, Machine machine) {
        MachineSpec spec = inventory.machines().blueprint(machine).spec();
        Token token = requireNonNull(machine.status().token());
        return new Target(
                machine.id(),
                token,
                name(inventory.ref(), machine, token),
                hosts(inventory.machines(), machine.id()),
                spec.ssh(),
                spec.volumes().isEmpty()
                        ? List.of()
                        : spec.volumes().stream().map(Volume::pool).toList(),
                machine.imported());
    }

    /** A retry has a name of its own, so that it need not wait for what the failed try left behind to go. */
    private static String name(ModelRef model, Machine machine, Token token) {
        String prefix = "berth-" + model.uuid().substring(0, 6) + "-";
        int generation = machine.status().generation();
        String name = prefix + machine.id().text().replace('/', '-') + (generation == 0 ? "" : "-r" + generation);
        return name.length() <= MAX_NAME_LENGTH ? name : prefix + "t" + token.launch() + "-" + token.index();
    }

    private static List<Host> hosts(Machines machines, MachineId id) {
        return id.parent()
                .map(machines::get)
                .<List<Host>>map(parent -> {
                    Instance instance = requireNonNull(parent.status().instance());
                    SshAddress ssh = machines.blueprint(parent).spec().ssh();
                    return ImmutableList.<Host>builder()
                            .addAll(hosts(machines, parent.id()))
                            .add(new Host(parent.id(), instance.id(), instance.addresses(), ssh))
                            .build();
                })
                .orElse(List.of());
    }
}
