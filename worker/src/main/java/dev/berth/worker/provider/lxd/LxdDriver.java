package dev.berth.worker.provider.lxd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.Marks;
import dev.berth.worker.provider.NotYet;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.HttpApi;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The instances of one LXD server, however it is reached. It remembers nothing: each call looks at what is there and
 * does what is left, so one that was cut off anywhere is finished by the next.
 */
public final class LxdDriver implements Driver {
    private final LxdApi api;
    private final LxdVolumes volumes;

    public LxdDriver(Dialer dialer) {
        this.api = new LxdApi(dialer);
        this.volumes = new LxdVolumes(api);
    }

    @Override
    public Answer create(ModelRef model, Order order) throws IOException {
        Target target = order.target();

        Optional<LxdInstance> found = find(target);
        // An instance reads as missing, then as stopped, while it is created. A new order skips the costly look at
        // the operations: at worst its create is a duplicate, which LXD turns down.
        boolean isNew = System.currentTimeMillis() - order.since() < LxdApi.WAIT.toMillis();
        if (found.map(instance -> !instance.isRunning()).orElse(!isNew)) {
            Optional<LxdApi.Result> earlier = api.awaitQuiet(target.name());
            if (earlier.isPresent()) {
                found = find(target);
                if (found.isEmpty()) {
                    earlier.get().orThrow();
                }
            }
        }
        LxdInstance instance = found.isPresent() ? found.get() : make(model, order);
        if (!instance.belongsTo(model, target)) {
            throw Marks.conflict("instance", target.name());
        }
        volumes.attach(model, order, instance);
        return bringUp(instance);
    }

    @Override
    public Answer update(ModelRef model, Order order) throws IOException {
        Optional<LxdInstance> own = findOwn(model, order.target());
        if (own.isEmpty()) {
            return new Answer.Gone();
        }
        LxdInstance instance = own.get();
        Map<String, String> changes = LxdConfig.changes(instance.config(), order.spec());
        if (!changes.isEmpty()) {
            api.run("PATCH", LxdApi.instancePath(instance.name()), Map.of("config", changes))
                    .orThrow();
        }
        return bringUp(instance);
    }

    @Override
    public Answer read(ModelRef model, Order order) throws IOException {
        Optional<LxdInstance> own = findOwn(model, order.target());
        if (own.isEmpty()) {
            return new Answer.Gone();
        }
        LxdInstance instance = own.get();
        return new Answer.Seen(
                Instance.of(instance.name(), instance.isRunning() ? addresses(instance) : List.of()),
                instance.isRunning(),
                LxdConfig.drift(instance.config(), order.spec()));
    }

    @Override
    public Answer delete(ModelRef model, Target target) throws IOException {
        // Operations first: a create that ended after a look at the instance would be missed by both.
        api.awaitQuiet(target.instanceName());
        Optional<LxdInstance> own = findOwn(model, target);
        if (own.isPresent()) {
            remove(own.get());
        }
        volumes.delete(model, target);
        return new Answer.Gone();
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) throws IOException {
        Set<String> changing = api.operationsByInstance().keySet();
        Set<String> tokens = volumes.tokens(targets);
        String filter = HttpApi.escape("config." + LxdConfig.MODEL + " eq " + model.uuid());
        api.get("/1.0/instances?recursion=1&filter=" + filter)
                .forEach(instance ->
                        tokens.add(instance.path("config").path(LxdConfig.TOKEN).asText()));
        List<Target> present = new ArrayList<>();
        for (Target target : targets) {
            if (tokens.contains(target.token().text(model))
                    || changing.contains(target.instanceName())
                    || (target.imported() != null && find(target).isPresent())) {
                present.add(target);
            }
        }
        return present;
    }

    /** Runs scripts as root in one of this server's instances. */
    public Shell shell(Host host) {
        return new LxdExec(api, host);
    }

    ProviderFacts survey() throws IOException {
        boolean clustered = api.get("/1.0").at("/environment/server_clustered").asBoolean();
        return new ProviderFacts(names("/1.0/storage-pools"), clustered ? names("/1.0/cluster/members") : Set.of());
    }

    @Override
    public void close() {
        api.close();
    }

    private LxdInstance make(ModelRef model, Order order) throws IOException {
        volumes.requirePools(order.spec());
        LxdApi.Result created = new CreateRequest(api, model, order).send();
        // A duplicate name is never a 409: its operation fails. The next call sees whose the instance is.
        if (created.says("already exists") && find(order.target()).isPresent()) {
            throw new NotYet("another create of the same name");
        }
        created.orThrow();
        return LxdInstance.of(api.get(LxdApi.instancePath(order.target().name())));
    }

    private Answer bringUp(LxdInstance instance) throws IOException {
        if (!instance.isRunning()) {
            LxdApi.Result started = changeState(instance, Map.of("action", instance.isFrozen() ? "unfreeze" : "start"));
            if (!started.says("already running")) {
                started.orThrow();
            }
        }
        List<String> addresses = addresses(instance);
        if (instance.hasNetwork() && addresses.isEmpty()) {
            throw new NotYet("an address");
        }
        return new Answer.Ready(Instance.of(instance.name(), addresses));
    }

    private void remove(LxdInstance instance) throws IOException {
        if (!instance.isStopped()) {
            LxdApi.Result stopped = changeState(instance, Map.of("action", "stop", "force", true));
            if (!stopped.isMissing() && !stopped.says("already stopped")) {
                stopped.orThrow();
            }
        }
        LxdApi.Result deleted = api.run("DELETE", LxdApi.instancePath(instance.name()), null);
        if (deleted.says("is running")) {
            throw new NotYet("the instance to stop");
        }
        if (!deleted.isMissing()) {
            deleted.orThrow();
        }
    }

    private LxdApi.Result changeState(LxdInstance instance, Map<String, Object> change) throws IOException {
        return api.run("PUT", LxdApi.instancePath(instance.name()) + "/state", change);
    }

    /** Global addresses, IPv4 first. The state is costly for LXD to gather, so it is read only if there is a NIC. */
    private List<String> addresses(LxdInstance instance) throws IOException {
        if (!instance.hasNetwork()) {
            return List.of();
        }
        JsonNode interfaces =
                api.get(LxdApi.instancePath(instance.name()) + "/state").path("network");
        return interfaces
                .valueStream()
                // Bridges that the machine made for containers of its own come last.
                .sorted(Comparator.comparing(
                        each -> each.path("host_name").asText().isEmpty()))
                .flatMap(each -> each.path("addresses")
                        .valueStream()
                        .sorted(Comparator.comparing(
                                address -> address.path("family").asText())))
                .filter(address -> address.path("scope").asText().equals("global"))
                .map(address -> address.path("address").asText())
                .toList();
    }

    private Optional<LxdInstance> findOwn(ModelRef model, Target target) throws IOException {
        return find(target).filter(instance -> instance.belongsTo(model, target));
    }

    private Optional<LxdInstance> find(Target target) throws IOException {
        return api.find(LxdApi.instancePath(target.instanceName())).map(LxdInstance::of);
    }

    private Set<String> names(String listPath) throws IOException {
        return api.get(listPath).valueStream().map(LxdApi::lastSegment).collect(Collectors.toUnmodifiableSet());
    }
}
