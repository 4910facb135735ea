package dev.berth.worker.provider.sim;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.SpecDiff;
import dev.berth.worker.provider.Throughput;
import java.util.List;

/** Sim has every pool, zone, network and container type. */
record SimRules(Throughput throughput, List<String> zones) implements ProviderRules {
    private static final String ZONE = "zone=";
    private static final Volume DEFAULT_VOLUME = new Volume("default", 1024);

    @Override
    public boolean simulated() {
        return true;
    }

    @Override
    public MachineSpec check(MachineSpec wanted, Site site) {
        String directive = requireNonNullElse(wanted.directive(), "");
        return wanted.toBuilder()
                .zone(directive.startsWith(ZONE) ? directive.substring(ZONE.length()) : wanted.zone())
                .volumes(wanted.volumes().stream()
                        .map(disk -> new Volume(
                                disk.pool().isEmpty() ? DEFAULT_VOLUME.pool() : disk.pool(),
                                disk.size() == 0 ? DEFAULT_VOLUME.size() : disk.size()))
                        .toList())
                .build();
    }

    /** The same as on LXD, so that a plan tried on sim is a fair guide. */
    @Override
    public List<String> replacedBy(MachineSpec current, MachineSpec wanted, MachineId machine) {
        return SpecDiff.beyondLimitsAndLabels(current, wanted);
    }
}
