package dev.berth.worker.provider.ec2;

import dev.berth.worker.provider.ProviderContract;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.ec2.standin.Ec2StandIn;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;

class Ec2ContractTest extends ProviderContract {
    @AutoClose
    private static final Ec2StandIn EC2 = new Ec2StandIn();

    @Override
    protected ProviderSettings settings() {
        return EC2.settings(Map.of());
    }
}
