package dev.berth.worker.provider.lxd;

import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.SpecDiff;
import dev.berth.worker.provider.Throughput;
import java.util.List;
import java.util.Set;

record LxdRules(LxdChecks checks, Throughput throughput, List<String> zones) implements ProviderRules {
    @Override
    public boolean simulated() {
        return false;
    }

    @Override
    public MachineSpec check(MachineSpec wanted, Site site) {
        return checks.check(wanted, site);
    }

    @Override
    public List<String> replacedBy(MachineSpec current, MachineSpec wanted, MachineId machine) {
        return SpecDiff.beyondLimitsAndLabels(current, wanted);
    }

    @Override
    public Set<Constraint> hostConstraints() {
        return Set.of(Constraint.ZONES);
    }
}
