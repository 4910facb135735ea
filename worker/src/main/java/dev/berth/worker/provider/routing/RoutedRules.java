package dev.berth.worker.provider.routing;

import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.Abilities;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.SpecDiff;
import dev.berth.worker.provider.Throughput;
import dev.berth.worker.provider.docker.DockerChecks;
import dev.berth.worker.provider.ssh.SshSettings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

record RoutedRules(
        ProviderRules own, Catalog catalog, @Nullable SshSettings ssh, ContainerChecks containers)
        implements ProviderRules {
    /** The constraints are checked against its hardware. */
    private static final Abilities ENLISTED = new Abilities(
            "an enlisted host",
            Set.of(Constraint.ARCH, Constraint.CORES, Constraint.MEM),
            false,
            null,
            base -> Optional.empty());

    @Override
    public MachineSpec check(MachineSpec wanted, Site site) {
        SshAddress address = wanted.ssh();
        if (address != null) {
            if (ssh == null) {
                throw Providers.noSshSettings("enlisting " + address.endpoint());
            }
            ssh.requireAllowed(address);
        }
        if (own.simulated() || (address == null && site.nesting().isEmpty())) {
            return own.check(wanted, site);
        }
        return address == null ? containers.check(forContainer(wanted, site), site) : enlisted(wanted, site);
    }

    @Override
    public List<String> replacedBy(MachineSpec current, MachineSpec wanted, MachineId machine) {
        if (own.simulated() || (!machine.isContainer() && current.ssh() == null)) {
            return own.replacedBy(current, wanted, machine);
        }
        if (machine.containerType().equals(Optional.of(ContainerType.DOCKER))) {
            return DockerChecks.replacedBy(current, wanted);
        }
        // An enlisted host has the base that it has, whatever was asked for.
        MachineSpec comparable = current.ssh() == null
                ? wanted
                : wanted.toBuilder().base(current.base()).build();
        return SpecDiff.beyondLimitsAndLabels(current, comparable);
    }

    @Override
    public boolean simulated() {
        return own.simulated();
    }

    @Override
    public Throughput throughput() {
        return own.throughput();
    }

    @Override
    public List<String> zones() {
        return own.zones();
    }

    @Override
    public Set<Constraint> instanceTypeConflicts() {
        return own.instanceTypeConflicts();
    }

    @Override
    public Set<Constraint> hostConstraints() {
        return own.hostConstraints();
    }

    private MachineSpec forContainer(MachineSpec wanted, Site site) {
        List<Constraint> ofTheHost = own.hostConstraints().stream()
                .filter(wanted.constraints()::has)
                .sorted()
                .toList();
        ofTheHost.forEach(key -> site.notice(
                "constraint \"" + key + "\" chooses a top-level machine, and is not applied to containers"));
        return wanted.toBuilder()
                .constraints(wanted.constraints().without(ofTheHost))
                .zone(null)
                .build();
    }

    private MachineSpec enlisted(MachineSpec wanted, Site site) {
        refuseIf(wanted.image() != null, "image", "an image");
        refuseIf(wanted.userData() != null, "userData", "user data");
        refuseIf(!wanted.volumes().isEmpty(), "disks", "disks");
        refuseIf(!wanted.networks().isEmpty(), "networks", "networks");
        return wanted.toBuilder()
                .constraints(catalog.constraints(wanted.constraints(), site, ENLISTED))
                .zone(null)
                .build();
    }

    private static void refuseIf(boolean asked, String field, String what) {
        if (asked) {
            throw ENLISTED.cannotHonour(field, what).refusal();
        }
    }
}
