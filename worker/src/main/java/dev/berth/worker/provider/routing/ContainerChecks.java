package dev.berth.worker.provider.routing;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.docker.DockerChecks;
import dev.berth.worker.provider.lxd.LxdChecks;
import java.util.List;

/**
 * The check of a container inside a machine. Pure: whether the parent really has the runtime is found at the create.
 *
 * @param topLevel how the provider's own machines are reached
 */
record ContainerChecks(Reach topLevel, boolean hasSsh, LxdChecks lxdInLxd, LxdChecks lxdOverSsh, DockerChecks docker) {
    enum Reach {
        LXD_EXEC,
        SSH,
        NONE
    }

    MachineSpec check(MachineSpec wanted, Site site) {
        List<ContainerType> nesting = site.nesting();
        ContainerType type = nesting.get(nesting.size() - 1);
        Reach root = site.insideEnlistedHost() ? Reach.SSH : topLevel;
        List<ContainerType> between = nesting.subList(0, nesting.size() - 1);
        if (root == Reach.NONE || between.contains(ContainerType.DOCKER)) {
            throw cannotHost("a Docker container", type);
        }
        if (root == Reach.SSH && !hasSsh) {
            throw Providers.noSshSettings("a container in this provider's machines");
        }
        if (type != ContainerType.DOCKER) {
            return (root == Reach.SSH ? lxdOverSsh : lxdInLxd).check(wanted, site);
        }
        if (root != Reach.SSH || !between.isEmpty()) {
            throw cannotHost("an LXD instance", type);
        }
        return docker.check(wanted, site);
    }

    private static Refusal cannotHost(String parent, ContainerType type) {
        return Fault.of(
                        ErrorCode.UNSUPPORTED,
                        "the parent is " + parent + ", which cannot host " + type + " containers")
                .withField("placement")
                .refusal();
    }
}
