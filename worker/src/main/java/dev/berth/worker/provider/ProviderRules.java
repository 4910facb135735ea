package dev.berth.worker.provider;

import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.MachineSpec;
import java.util.List;
import java.util.Set;

/** A provider's pure half. It does no I/O, and gives the same answers on every worker. */
public interface ProviderRules {
    /** Whether its machines are make-believe, which every summary then says. */
    boolean simulated();

    Throughput throughput();

    /**
     * Returns the specification as it will be sent, with the image, pools, zone and parameters settled.
     *
     * @throws Refusal naming whatever the provider cannot honour
     */
    MachineSpec check(MachineSpec wanted, Site site);

    /** The fields that differ between two checked specifications and cannot be changed in place; see {@link SpecDiff}. */
    List<String> replacedBy(MachineSpec current, MachineSpec wanted, MachineId machine);

    /** The zones to spread an application over; empty if there is nothing to choose. */
    default List<String> zones() {
        return List.of();
    }

    /** The constraints that cannot share a layer with {@code instance-type}. */
    default Set<Constraint> instanceTypeConflicts() {
        return Set.of();
    }

    /** The constraints that choose a top-level machine and say nothing of the containers in it. */
    default Set<Constraint> hostConstraints() {
        return Set.of();
    }
}
