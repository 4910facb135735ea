package dev.berth.ops.chaos;

import dev.berth.cli.client.BerthClient;
import dev.berth.ops.bench.Http;
import dev.berth.ops.bench.Workshop;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/** Starts Berth's servers through the launcher, all with one configuration and one token. */
final class Servers {
    private static final String TOKEN = UUID.randomUUID().toString();

    private final Workshop workshop;
    private final Path configuration;
    private final String javaOptions;

    Servers(Workshop workshop, Map<String, ?> configuration, String javaOptions) throws IOException {
        this.workshop = workshop;
        this.configuration = Files.write(workshop.file("berth.yaml"), Json.write(configuration));
        this.javaOptions = javaOptions;
    }

    static String authorization() {
        return "Bearer " + TOKEN;
    }

    /** It tries each call once, and leaves the next try to its caller. */
    static BerthClient client(Node gateway) {
        return new BerthClient(
                dev.berth.cli.client.Endpoint.of(url(gateway), TOKEN).withPatience(Duration.ZERO));
    }

    static URI url(Node gateway) {
        return URI.create("http://127.0.0.1:" + gateway.port());
    }

    List<Node> several(String role, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> start(role + "-" + number, role))
                .toList();
    }

    /** Returns once it is ready. */
    Node standalone() {
        Node standalone = start("standalone", "standalone", "--kafka-port", Ports.next());
        standalone.awaitReady();
        return standalone;
    }

    private Node start(String name, Object... arguments) {
        int port = Ports.next();
        Path folder = workshop.file(name);
        ProcessBuilder command = Workshop.command(Workshop.CHECKOUT.resolve("berth"), arguments);
        command.command().addAll(List.of("--port=" + port, "--data-dir=" + folder, "--config=" + configuration));
        command.environment().put("BERTH_TOKEN", TOKEN);
        command.environment().merge("BERTH_JAVA_OPTS", javaOptions, (given, ours) -> ours + " " + given);
        Http http = Http.onLoopback(port, Map.of());
        return new Node(folder, port, command, () -> http.get("/readyz"));
    }
}
