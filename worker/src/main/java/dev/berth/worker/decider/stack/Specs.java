package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.bundle.Settings;
import dev.berth.worker.decider.work.SpecLimits;
import java.util.List;
import java.util.stream.Stream;

/** Turns a bundle's settings into what a machine should be. */
final class Specs {
    private Specs() {}

    static MachineSpec of(Settings settings, Base fallback) {
        return MachineSpec.of(requireNonNullElse(settings.base(), fallback)).toBuilder()
                .image(settings.image())
                .constraints(settings.constraints())
                .volumes(SpecLimits.volumes(settings.disksAndStorage()))
                .networks(settings.networks())
                .labels(settings.labels())
                .userData(settings.userData())
                .build();
    }

    static MachineSpec withVolumes(MachineSpec spec, List<Volume> more) {
        return more.isEmpty()
                ? spec
                : spec.toBuilder()
                        .volumes(Stream.concat(spec.volumes().stream(), more.stream())
                                .toList())
                        .build();
    }
}
