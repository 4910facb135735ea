package dev.berth.worker.provider.docker;

import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.Throughput;
import java.util.List;

record DockerRules(DockerChecks checks, Throughput throughput) implements ProviderRules {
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
        return DockerChecks.replacedBy(current, wanted);
    }
}
