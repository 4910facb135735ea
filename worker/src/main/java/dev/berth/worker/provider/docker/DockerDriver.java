package dev.berth.worker.provider.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Architectures;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.Marks;
import dev.berth.worker.provider.NotYet;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.HttpApi;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The containers of one Docker engine, however it is reached. Each call looks at what is there and does what is left. */
public final class DockerDriver implements Driver {
    /** Runs the image's own command, passes a stop on to it, and stays up if it ends. */
    private static final String STAY_UP = """
            trap 'kill "$command" 2>/dev/null; wait "$command"; exit 0' TERM INT
            "$@" &
            command=$!
            while :; do sleep 2147483647 & wait $!; done
            """;

    private final DockerApi api;
    private final DockerImages images;
    private final DockerVolumes volumes;

    public DockerDriver(Dialer dialer) {
        this.api = new DockerApi(dialer);
        this.images = new DockerImages(api);
        this.volumes = new DockerVolumes(api);
    }

    @Override
    public Answer create(ModelRef model, Order order) throws IOException {
        Target target = order.target();

        Optional<DockerContainer> found = find(target);
        DockerContainer container = found.isPresent() ? found.get() : make(model, order);
        if (!container.belongsTo(model, target)) {
            throw Marks.conflict("container", target.name());
        }
        for (String network : order.spec().networks()) {
            if (!container.isOn(network)) {
                DockerApi.orThrow(
                        api.call("POST", networkPath(network) + "/connect", Map.of("Container", target.name())));
            }
        }
        return bringUp(container, order);
    }

    @Override
    public Answer update(ModelRef model, Order order) throws IOException {
        Optional<DockerContainer> own = findOwn(model, order.target());
        if (own.isEmpty()) {
            return new Answer.Gone();
        }
        DockerContainer container = own.get();
        Constraints constraints = order.spec().constraints();
        if (!container.drift(constraints).isEmpty()) {
            DockerApi.orThrow(api.call("POST", container.path() + "/update", DockerContainer.limits(constraints)));
            container = inspect(container);
        }
        return bringUp(container, order);
    }

    @Override
    public Answer read(ModelRef model, Order order) throws IOException {
        return findOwn(model, order.target())
                .<Answer>map(container -> new Answer.Seen(
                        Instance.of(order.target().instanceName(), container.addresses()),
                        container.isRunning(),
                        container.drift(order.spec().constraints())))
                .orElseGet(Answer.Gone::new);
    }

    @Override
    public Answer delete(ModelRef model, Target target) throws IOException {
        Optional<DockerContainer> own = findOwn(model, target);
        if (own.isPresent()) {
            // v removes the unnamed volumes that the image declared.
            remove(api, own.get().path() + "?force=true&v=true", "Docker to remove the container");
        }
        volumes.delete(model, target);
        return new Answer.Gone();
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) throws IOException {
        String ofModel = "filters="
                + HttpApi.escape(new String(
                        Json.write(Map.of("label", List.of(Marks.MODEL + "=" + model.uuid()))), UTF_8));
        Set<String> tokens = Stream.of(
                        api.get("/containers/json?all=true&" + ofModel),
                        api.get("/volumes?" + ofModel).path("Volumes"))
                .flatMap(JsonNode::valueStream)
                .map(DockerContainer::token)
                .collect(Collectors.toSet());
        List<Target> present = new ArrayList<>();
        for (Target target : targets) {
            if (tokens.contains(target.token().text(model))
                    || (target.imported() != null && findOwn(model, target).isPresent())) {
                present.add(target);
            }
        }
        return present;
    }

    ProviderFacts survey() throws IOException {
        Set<String> pools = new TreeSet<>(Set.of(DockerChecks.DEFAULT_POOL));
        for (JsonNode driver : api.get("/info").at("/Plugins/Volume")) {
            pools.add(driver.asText());
            pools.add(driver.asText().replaceFirst(":latest$", ""));
        }
        return new ProviderFacts(pools, Set.of());
    }

    @Override
    public void close() {
        api.close();
    }

    static void remove(DockerApi api, String path, String waitingFor) throws IOException {
        HttpApi.Reply reply = api.call("DELETE", path, null);
        if (reply.status() == 409) {
            throw new NotYet(waitingFor);
        }
        if (reply.status() != 404) {
            DockerApi.orThrow(reply);
        }
    }

    private DockerContainer make(ModelRef model, Order order) throws IOException {
        MachineSpec spec = order.spec();
        Architectures.require(spec.constraints(), api.engine().architecture());
        for (String network : spec.networks()) {
            if (api.find(networkPath(network)).isEmpty()) {
                throw Catalog.missingNetwork(network);
            }
        }
        JsonNode defaults = images.require(requireNonNull(spec.image())).path("Config");
        List<String> command = Stream.of(defaults.path("Entrypoint"), defaults.path("Cmd"))
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asText)
                .toList();
        Map<String, Object> host = DockerContainer.limits(spec.constraints());
        host.put("RestartPolicy", Map.of("Name", "unless-stopped"));
        host.put("Mounts", volumes.create(model, order));
        spec.networks().stream().findFirst().ifPresent(network -> host.put("NetworkMode", network));
        Map<String, String> labels = new TreeMap<>(spec.labels());
        labels.putAll(Marks.of(model, order.target()));

        HttpApi.Reply created = api.call(
                "POST",
                "/containers/create?name=" + order.target().name(),
                Map.of(
                        "Image",
                        spec.image(),
                        "Hostname",
                        order.target().name(),
                        "Entrypoint",
                        List.of("/bin/sh", "-c", STAY_UP, "berth"),
                        "Cmd",
                        command,
                        "StopSignal",
                        "SIGTERM",
                        "Labels",
                        labels,
                        "HostConfig",
                        host));
        if (created.status() != 409) {
            DockerApi.orThrow(created);
        }
        // A name is taken a moment before its container can be inspected.
        return find(order.target()).orElseThrow(() -> new NotYet("another create of the same name"));
    }

    private Answer bringUp(DockerContainer container, Order order) throws IOException {
        // Docker drops a limit that its kernel lacks, with only a warning.
        container.drift(order.spec().constraints()).stream().findFirst().ifPresent(field -> {
            throw Fault.of(ErrorCode.UNSUPPORTED, "Docker cannot honour " + field + ": its kernel lacks that limit")
                    .withField("constraints")
                    .refusal();
        });
        DockerContainer now = container.isRunning() ? container : start(container);
        if (!now.isRunning()) {
            throw new NotYet("the container to stay up: it is " + now.status());
        }
        if (now.expectsAddress() && now.addresses().isEmpty()) {
            throw new NotYet("an address");
        }
        return new Answer.Ready(Instance.of(order.target().instanceName(), now.addresses()));
    }

    private DockerContainer start(DockerContainer container) throws IOException {
        HttpApi.Reply reply = api.call(
                "POST", container.path() + (container.status().equals("paused") ? "/unpause" : "/start"), null);
        if (reply.status() >= 400 && DockerApi.message(reply).contains("\"/bin/sh\"")) {
            throw Fault.of(ErrorCode.UNSUPPORTED, "the image has no /bin/sh, which a machine needs to stay up")
                    .withField("image")
                    .refusal();
        }
        DockerApi.orThrow(reply);
        return inspect(container);
    }

    private DockerContainer inspect(DockerContainer container) throws IOException {
        return new DockerContainer(api.get(container.path() + "/json"));
    }

    private Optional<DockerContainer> findOwn(ModelRef model, Target target) throws IOException {
        return find(target).filter(container -> container.belongsTo(model, target));
    }

    private Optional<DockerContainer> find(Target target) throws IOException {
        return api.find("/containers/" + HttpApi.escape(target.instanceName()) + "/json")
                .map(DockerContainer::new);
    }

    private static String networkPath(String network) {
        return "/networks/" + HttpApi.escape(network);
    }
}
