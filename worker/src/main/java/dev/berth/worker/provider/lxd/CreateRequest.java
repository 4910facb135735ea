package dev.berth.worker.provider.lxd;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Constraint;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.provider.Architectures;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.transport.HttpApi;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The call that creates an instance. It asks LXD only about what the specification uses. */
record CreateRequest(LxdApi api, ModelRef model, Provider.Order order) {
    private static final Pattern FINGERPRINT = Pattern.compile("[0-9a-f]{12,64}");

    LxdApi.Result send() throws IOException {
        MachineSpec spec = order.spec();
        if (spec.constraints().has(Constraint.ARCH)) {
            Architectures.require(
                    spec.constraints(),
                    api.get("/1.0" + member())
                            .at("/environment/architectures/0")
                            .asText());
        }
        Launch launch = Launch.of(spec);
        Map<String, Map<String, String>> devices = networks();
        if (launch.rootPool() != null || spec.constraints().has(Constraint.ROOT_DISK)) {
            devices.putAll(rootDisk(launch));
        }
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("name", order.target().name());
        body.put("type", launch.type());
        body.put("source", source(launch));
        body.put("config", LxdConfig.initial(model, order));
        body.put("devices", devices);
        if (launch.profiles() != null) {
            body.put("profiles", launch.profiles());
        }
        LxdApi.Result result = api.run("POST", "/1.0/instances" + member(), body);
        if (result.says("not found") && result.says("image")) {
            throw Fault.of(ErrorCode.PROVIDER_REFUSED, "image \"" + spec.image() + "\" not found: " + result.error())
                    .withField("image")
                    .refusal();
        }
        return result;
    }

    private String member() {
        String zone = order.spec().zone();
        return zone == null ? "" : "?target=" + HttpApi.escape(zone);
    }

    private static Map<String, String> source(Launch launch) {
        String key = FINGERPRINT.matcher(launch.alias()).matches() ? "fingerprint" : "alias";
        return launch.server() == null
                ? Map.of("type", "image", key, launch.alias())
                : Map.of(
                        "type",
                        "image",
                        key,
                        launch.alias(),
                        "mode",
                        "pull",
                        "protocol",
                        "simplestreams",
                        "server",
                        launch.server());
    }

    /** Named eth0 and up, so the first takes the place of a profile's. */
    private Map<String, Map<String, String>> networks() throws IOException {
        Map<String, Map<String, String>> devices = new TreeMap<>();
        for (String network : order.spec().networks()) {
            String name = "eth" + devices.size();
            JsonNode found = api.find("/1.0/networks/" + HttpApi.escape(network))
                    .orElseThrow(() -> Catalog.missingNetwork(network));
            devices.put(
                    name,
                    found.path("managed").asBoolean()
                            ? Map.of("type", "nic", "name", name, "network", network)
                            : Map.of("type", "nic", "name", name, "nictype", "bridged", "parent", network));
        }
        return devices;
    }

    /** A device replaces a profile's whole, so this starts from the last profile that has a root disk. */
    private Map<String, Map<String, String>> rootDisk(Launch launch) throws IOException {
        String name = "root";
        Map<String, String> disk = new TreeMap<>(Map.of("type", "disk", "path", "/"));
        for (String profile : requireNonNullElse(launch.profiles(), List.of("default"))) {
            JsonNode devices =
                    api.get("/1.0/profiles/" + HttpApi.escape(profile)).path("devices");
            for (Map.Entry<String, JsonNode> device : devices.properties()) {
                if (device.getValue().path("path").asText().equals("/")) {
                    name = device.getKey();
                    device.getValue()
                            .properties()
                            .forEach(
                                    key -> disk.put(key.getKey(), key.getValue().asText()));
                }
            }
        }
        if (launch.rootPool() != null) {
            disk.put("pool", launch.rootPool());
        }
        long size = order.spec().constraints().amount(Constraint.ROOT_DISK);
        if (size > 0) {
            disk.put("size", LxdConfig.size(size));
        }
        return Map.of(name, disk);
    }
}
