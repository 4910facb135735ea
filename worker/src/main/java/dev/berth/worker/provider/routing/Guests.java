package dev.berth.worker.provider.routing;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.DriverProvider;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.docker.DockerDriver;
import dev.berth.worker.provider.lxd.LxdDriver;
import dev.berth.worker.provider.lxd.LxdProvider;
import dev.berth.worker.provider.ssh.Enlistment;
import dev.berth.worker.provider.ssh.SshConnector;
import dev.berth.worker.provider.ssh.SshSettings;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.HostTrouble;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The machines that the provider does not make: enlisted hosts, and containers. A parent's driver is kept while it is
 * in use, for its connections and its image pulls.
 */
final class Guests extends DriverProvider {
    private final Provider own;
    private final @Nullable SshConnector ssh;
    // A dropped driver needs no closing: its connections close themselves once idle.
    private final Cache<Place, Containers> drivers =
            CacheBuilder.newBuilder().expireAfterAccess(Duration.ofMinutes(2)).build();

    Guests(Provider own, @Nullable SshSettings ssh) {
        this.own = own;
        this.ssh = ssh == null ? null : new SshConnector(ssh);
    }

    private record Place(ModelRef model, List<Host> hosts, ContainerRuntime runtime) {}

    @Override
    protected Driver driver(ModelRef model, Target target) {
        return target.hosts().isEmpty()
                ? new Enlistment(ssh())
                : containers(new Place(model, target.hosts(), ContainerRuntime.of(target.machine())));
    }

    @Override
    public ProviderFacts survey() throws IOException {
        return own.survey();
    }

    @Override
    public void close() {
        drivers.asMap().values().forEach(Containers::close);
        if (ssh != null) {
            ssh.close();
        }
    }

    private Containers containers(Place place) {
        // Outside the computation below, which must not use the cache again.
        Shell parent = shell(place.model(), place.hosts());
        return drivers.asMap().computeIfAbsent(place, absent -> {
            Host host = place.hosts().get(place.hosts().size() - 1);
            Dialer dialer = place.runtime().dialer(parent, host);
            Driver driver = place.runtime() == ContainerRuntime.LXD ? new LxdDriver(dialer) : new DockerDriver(dialer);
            return new Containers(driver, place.runtime(), parent, host);
        });
    }

    /** The shell of the last of the hosts, by way of those before it. */
    private Shell shell(ModelRef model, List<Host> hosts) {
        Host host = hosts.get(hosts.size() - 1);
        if (hosts.size() > 1) {
            Place outer = new Place(model, hosts.subList(0, hosts.size() - 1), ContainerRuntime.LXD);
            return ((LxdDriver) containers(outer).driver()).shell(host);
        }
        if (host.ssh() != null) {
            return ssh().shell(host.ssh());
        }
        if (own instanceof LxdProvider lxd) {
            return lxd.shell(host);
        }
        return (script, arguments) -> {
            try {
                return ssh().shell(host, own).start(script, arguments);
            } catch (IOException | Refusal e) {
                requireRunning(model, host);
                throw e;
            }
        };
    }

    /** Silence at an address proves nothing, so the provider is asked what became of the instance. */
    private void requireRunning(ModelRef model, Host host) throws IOException {
        Target byId = new Target(
                host.machine(), new Token(0, 0, 1), host.instanceId(), List.of(), null, List.of(), host.instanceId());
        Answer answer = own.read(model, List.of(new Provider.Order(byId, MachineSpec.of(Base.DEFAULT), 0)))
                .get(0);
        if (answer instanceof Answer.Gone) {
            throw HostTrouble.gone(host);
        }
        if (answer instanceof Answer.Seen seen && !seen.running()) {
            throw HostTrouble.stopped(host);
        }
    }

    private SshConnector ssh() {
        if (ssh == null) {
            throw Providers.noSshSettings("reaching this machine");
        }
        return ssh;
    }
}
