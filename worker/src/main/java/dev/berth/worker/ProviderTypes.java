package dev.berth.worker;

import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.docker.DockerSettings;
import dev.berth.worker.provider.ec2.Ec2Settings;
import dev.berth.worker.provider.lxd.LxdSettings;
import dev.berth.worker.provider.sim.SimSettings;
import java.util.List;

/** The kinds of provider. A new one is a package and a line here. */
public final class ProviderTypes {
    public static final List<Class<? extends ProviderSettings>> ALL =
            List.of(DockerSettings.class, Ec2Settings.class, LxdSettings.class, SimSettings.class);

    private ProviderTypes() {}
}
