package dev.berth.worker.decider.policy;

import dev.berth.schemas.placement.ContainerType;
import dev.berth.worker.action.MachineSpec;
import org.jspecify.annotations.Nullable;

/**
 * A machine that is about to be created or changed, with the model's constraints and base already laid under it.
 *
 * @param application the one whose unit it is made for, if any
 */
public record Candidate(
        MachineSpec spec,
        @Nullable ContainerType containerType,
        boolean protect,
        String model,
        @Nullable String application,
        String manager) {}
