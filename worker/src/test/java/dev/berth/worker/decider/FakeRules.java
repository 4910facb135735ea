package dev.berth.worker.decider;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.Throughput;
import dev.berth.worker.provider.sim.SimSettings;
import java.util.List;

/** Sim's rules, with a window that a test chooses, and pools that must be confirmed. */
public record FakeRules(Throughput throughput, List<String> zones) implements ProviderRules {
    private static final ProviderRules SIM = SimSettings.DEFAULT.rules();

    @Override
    public boolean simulated() {
        return false;
    }

    @Override
    public MachineSpec check(MachineSpec wanted, Site site) {
        for (Volume volume : wanted.volumes()) {
            if (volume.pool().startsWith("real")
                    && !site.confirms(facts -> facts.pools().contains(volume.pool()))) {
                throw new Refusal(ErrorCode.UNSUPPORTED, "no pool " + volume.pool());
            }
        }
        if (wanted.constraints().has(Constraint.TAGS)) {
            throw Fault.of(ErrorCode.UNSUPPORTED, "tags cannot be honoured")
                    .withField("constraints.tags")
                    .refusal();
        }
        if ("bug".equals(wanted.image())) {
            throw new IllegalStateException("a bug in a check");
        }
        return SIM.check(wanted, site);
    }

    @Override
    public List<String> replacedBy(MachineSpec current, MachineSpec wanted, MachineId machine) {
        return SIM.replacedBy(current, wanted, machine);
    }
}
