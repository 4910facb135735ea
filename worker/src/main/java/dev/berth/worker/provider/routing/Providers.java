package dev.berth.worker.provider.routing;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.provider.BackEndSettings;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.Images;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.docker.DockerChecks;
import dev.berth.worker.provider.docker.DockerSettings;
import dev.berth.worker.provider.lxd.LxdChecks;
import dev.berth.worker.provider.lxd.LxdSettings;
import dev.berth.worker.provider.ssh.SshSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A provider as the decider and the executor use it: with enlisted hosts, and containers inside its machines. */
public final class Providers {
    private Providers() {}

    public static ProviderRules rules(ProviderSettings settings, @Nullable SshSettings ssh) {
        Catalog own = settings instanceof BackEndSettings real ? real.catalog() : Catalog.EMPTY;
        // Images, networks and pools mean something only to a runtime of the provider's own kind.
        Catalog foreign = new Catalog(Images.NONE, List.of(), Map.of(), own.ignoredConstraints());
        LxdChecks lxd =
                settings instanceof LxdSettings server ? server.checks() : new LxdChecks(foreign, Map.of(), null);
        Catalog docker = settings instanceof DockerSettings ? own : foreign;
        ContainerChecks containers = new ContainerChecks(
                reach(settings),
                ssh != null,
                lxd,
                new LxdChecks(lxd.catalog().preferring(ssh == null ? null : ssh.lxdImages()), lxd.remotes(), null),
                new DockerChecks(docker.preferring(ssh == null ? null : ssh.dockerImages())));
        return new RoutedRules(settings.rules(), own, ssh, containers);
    }

    public static Provider connect(ProviderSettings settings, @Nullable SshSettings ssh) {
        Provider own = settings.connect();
        return settings.rules().simulated() ? own : new RoutedProvider(own, new Guests(own, ssh));
    }

    private static ContainerChecks.Reach reach(ProviderSettings settings) {
        if (settings instanceof LxdSettings) {
            return ContainerChecks.Reach.LXD_EXEC;
        }
        return settings instanceof DockerSettings ? ContainerChecks.Reach.NONE : ContainerChecks.Reach.SSH;
    }

    static Refusal noSshSettings(String need) {
        return Fault.of(ErrorCode.UNSUPPORTED, need + " needs ssh, which is not configured")
                .withField("placement")
                .withHint("add an ssh section, with key, known-hosts and allow, to the configuration")
                .refusal();
    }
}
