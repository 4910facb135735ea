package dev.berth.worker.provider.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.LongMath;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Marks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A container as Docker describes it. */
record DockerContainer(JsonNode json) {
    private static final long NANO = 1_000_000_000;
    private static final Set<String> NO_ADDRESS = Set.of("none", "host");

    /** The token among the labels of a volume, a listed container or a container's configuration. */
    static String token(JsonNode labelled) {
        return labelled.path("Labels").path(Marks.TOKEN).asText();
    }

    /** The limits that the constraints ask for, in the keys of a host configuration. Memory is not extended by swap. */
    static Map<String, Object> limits(Constraints constraints) {
        Map<String, Object> limits = new TreeMap<>();
        if (constraints.has(Constraint.MEM)) {
            limits.put("Memory", bytes(constraints));
            limits.put("MemorySwap", bytes(constraints));
        }
        if (constraints.has(Constraint.CORES)) {
            limits.put("NanoCpus", nanoCpus(constraints));
        }
        return limits;
    }

    /** By id, so that a call cannot reach another container that has taken the name meanwhile. */
    String path() {
        return "/containers/" + json.path("Id").asText();
    }

    boolean belongsTo(ModelRef model, Target target) {
        String imported = target.imported();
        // Docker also finds a container by any prefix of its id, which is too loose for one that may be deleted.
        return imported == null
                ? token(json.path("Config")).equals(target.token().text(model))
                : json.path("Name").asText().equals("/" + imported)
                        || (imported.length() >= 12 && json.path("Id").asText().startsWith(imported));
    }

    String status() {
        return json.at("/State/Status").asText();
    }

    boolean isRunning() {
        return status().equals("running");
    }

    boolean isOn(String network) {
        return networks().has(network);
    }

    boolean expectsAddress() {
        return networks().propertyStream().anyMatch(network -> !NO_ADDRESS.contains(network.getKey()));
    }

    List<String> addresses() {
        return Stream.of("IPAddress", "GlobalIPv6Address")
                .flatMap(family -> networks()
                        .valueStream()
                        .map(network -> network.path(family).asText()))
                .filter(address -> !address.isEmpty())
                .toList();
    }

    /** The limits of the specification that the container departs from. */
    List<String> drift(Constraints constraints) {
        List<String> fields = new ArrayList<>();
        if (constraints.has(Constraint.CORES) && json.at("/HostConfig/NanoCpus").asLong() != nanoCpus(constraints)) {
            fields.add("constraints.cores");
        }
        if (constraints.has(Constraint.MEM) && json.at("/HostConfig/Memory").asLong() != bytes(constraints)) {
            fields.add("constraints.mem");
        }
        return fields;
    }

    private JsonNode networks() {
        return json.at("/NetworkSettings/Networks");
    }

    private static long bytes(Constraints constraints) {
        return LongMath.saturatedMultiply(constraints.amount(Constraint.MEM), 1 << 20);
    }

    private static long nanoCpus(Constraints constraints) {
        return LongMath.saturatedMultiply(constraints.amount(Constraint.CORES), NANO);
    }
}
