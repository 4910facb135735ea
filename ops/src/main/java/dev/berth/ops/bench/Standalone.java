package dev.berth.ops.bench;

import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.IntFunction;

/** A {@code ./berth standalone} at default settings, on a new data folder. */
final class Standalone {
    static final String HEAP = "1g";

    private final Workshop workshop;
    private final String token = UUID.randomUUID().toString();
    private final int port = Workshop.freePort();
    private final Http http = Http.onLoopback(port, Map.of("Authorization", "Bearer " + token));
    private final Api api = new Api(http);
    private final Path data;
    private final ProcessBuilder command;
    private Daemon daemon;

    /** Starts it with sim and the given providers, and waits until it is ready. */
    Standalone(Workshop workshop, Map<String, Map<String, Object>> providers) throws IOException {
        this.workshop = workshop;
        data = workshop.file("data-" + port);
        command = berth("standalone", "--data-dir", data, "--port", port, "--kafka-port", Workshop.freePort());
        if (!providers.isEmpty()) {
            Map<String, Object> all = new LinkedHashMap<>(Map.of(Api.SIM, Map.of("type", "sim")));
            all.putAll(providers);
            Path config = Files.write(workshop.file("berth-" + port + ".yaml"), Json.write(Map.of("providers", all)));
            command.command().addAll(List.of("--config", config.toString()));
        }
        command.environment().merge("BERTH_JAVA_OPTS", "-Xmx" + HEAP, (given, heap) -> heap + " " + given);
        daemon = launch();
    }

    Api api() {
        return api;
    }

    Workshop workshop() {
        return workshop;
    }

    Daemon daemon() {
        return daemon;
    }

    /** Starts it again after its daemon has stopped, and returns the seconds until it is ready. */
    double startAgain() throws IOException {
        long start = System.nanoTime();
        daemon = launch();
        return Figure.secondsSince(start);
    }

    /** The berth command, pointed at this server. */
    ProcessBuilder berth(Object... arguments) {
        ProcessBuilder berth = Workshop.command(Workshop.CHECKOUT.resolve("berth"), arguments);
        berth.environment().putAll(Map.of("BERTH_TOKEN", token, "BERTH_URL", "http://127.0.0.1:" + port));
        return berth;
    }

    Properties kafkaProperties() throws IOException {
        Properties properties = new Properties();
        try (Reader file = Files.newBufferedReader(data.resolve(EmbeddedBroker.CLIENT_FILE))) {
            properties.load(file);
        }
        return properties;
    }

    /** Starts measuring the server's processor time, which other load on the machine disturbs less than a rate. */
    IntFunction<Figure> cpuPerItem() {
        Duration before = daemon.cpuTime();
        return items -> new Figure("server CPU", daemon.cpuTime().minus(before).toNanos() / 1e3 / items, "us/item");
    }

    /** What is left on the heap after a full collection. */
    double liveHeapMib() {
        String histogram = diagnose("GC.class_histogram").strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / Daemon.MIB;
    }

    /** Runs a {@code jcmd} command in the server. */
    String diagnose(String... arguments) {
        ProcessBuilder jcmd = Workshop.command(Path.of(System.getProperty("java.home"), "bin", "jcmd"), daemon.pid());
        jcmd.command().addAll(List.of(arguments));
        return workshop.run(jcmd, 0).output();
    }

    private Daemon launch() throws IOException {
        Daemon started = workshop.serve("standalone-" + port, command);
        started.awaitAnswer(() -> http.get("/readyz"));
        return started;
    }
}
