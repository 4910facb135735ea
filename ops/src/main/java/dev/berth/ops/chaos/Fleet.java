package dev.berth.ops.chaos;

import dev.berth.ops.bench.Workshop;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Brokers, workers and gateways, each a process of its own. */
final class Fleet implements AutoCloseable {

    /** Larger and fewer batches, without which small messages between three replicas would take all of two cores. */
    private static final Map<String, Object> BATCHING =
            Map.of("linger.ms", 50, "fetch.min.bytes", 200_000, "fetch.max.wait.ms", 150);

    /** How many of each, and whether Berth's own are set up to share a small machine, or left at their defaults. */
    record Shape(int brokers, int workers, int gateways, boolean lean) {}

    private final Brokers brokers;
    private final List<Node> workers;
    private final List<Node> gateways;

    /** Returns once all are ready. */
    Fleet(Workshop workshop, Shape shape, Map<String, ?> provider) throws IOException {
        brokers = new Brokers(workshop, shape.brokers());
        Map<String, Object> kafka = new HashMap<>(brokers.client());
        Map<String, Object> configuration = new HashMap<>(Map.of("providers", Map.of("trial", provider)));
        if (shape.lean()) {
            kafka.putAll(BATCHING);
            configuration.put("topics", Map.of("partitions", 6));
        }
        configuration.put("kafka", kafka);
        Servers servers = new Servers(workshop, configuration, shape.lean() ? String.join(" ", LeanJvm.options()) : "");
        workers = servers.several("worker", shape.workers());
        gateways = servers.several("gateway", shape.gateways());
        workers.forEach(Node::awaitReady);
        gateways.forEach(Node::awaitReady);
    }

    Brokers brokers() {
        return brokers;
    }

    List<Node> workers() {
        return workers;
    }

    List<Node> gateways() {
        return gateways;
    }

    Front front() {
        return new Front(gateways);
    }

    List<String> crashes() {
        return Stream.of(brokers.nodes(), workers, gateways)
                .flatMap(List::stream)
                .flatMap(node -> node.crashes().stream())
                .toList();
    }

    @Override
    public void close() {
        gateways.forEach(Node::close);
        workers.forEach(Node::close);
        brokers.close();
    }
}
