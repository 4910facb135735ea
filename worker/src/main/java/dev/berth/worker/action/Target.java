package dev.berth.worker.action;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.SshAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Enough to find one instance and its volumes, even after Berth has dropped the machine's record.
 *
 * @param name what to call the instance: a letter, then letters, digits and dashes, 56 characters at most
 * @param hosts the machines that it runs inside, outermost first
 * @param ssh the host to enlist, for a machine placed with {@code ssh:}
 * @param pools the pool of each volume, in order
 * @param imported the id of an instance that a stack took over. It carries no token, so it is found by this id.
 */
public record Target(
        MachineId machine,
        Token token,
        String name,
        List<Host> hosts,
        @Nullable SshAddress ssh,
        List<String> pools,
        @Nullable String imported) {
    /** What the provider knows the instance by. */
    public String instanceName() {
        return imported == null ? name : imported;
    }

    public String volumeName(int index) {
        return name + "-d" + index;
    }
}
