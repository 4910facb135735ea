package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.schemas.text.Json;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.Reader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/** A {@code ./berth standalone} at default settings, on a new data folder. */
final class Standalone implements AutoCloseable {
    static final String HEAP = "1g";
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private final String token = UUID.randomUUID().toString();
    private final Path folder =
            Files.createTempDirectory(Files.createDirectories(checkout().resolve("ops/target")), "bench");
    private final int port = freePort();
    private final Http http =
            new Http(SocketAddress.inetSocketAddress(port, "127.0.0.1"), Map.of("Authorization", "Bearer " + token));
    private final Api api = new Api(http);
    private final Process process;
    private boolean discard;

    private Standalone(Optional<Map<String, Object>> provider) throws IOException {
        ProcessBuilder command = berth(
                "standalone",
                "--data-dir",
                folder.resolve("data").toString(),
                "--port",
                "" + port,
                "--kafka-port",
                "" + freePort());
        if (provider.isPresent()) {
            Path config = Files.write(
                    folder.resolve("berth.yaml"), Json.write(Map.of("providers", Map.of("real", provider.get()))));
            command.command().addAll(List.of("--config", config.toString()));
        }
        command.environment().merge("BERTH_JAVA_OPTS", "-Xmx" + HEAP, (given, heap) -> heap + " " + given);
        process =
                command.redirectErrorStream(true).redirectOutput(log().toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    static Standalone start(Optional<Map<String, Object>> provider) throws IOException, InterruptedException {
        Standalone berth = new Standalone(provider);
        long start = System.nanoTime();
        while (!berth.http
                .call(HttpMethod.GET, "/v1/models/default", null)
                .map(true)
                .otherwise(false)
                .await()) {
            verify(
                    berth.process.isAlive() && Figure.secondsSince(start) < START_LIMIT.toSeconds(),
                    "berth did not start: see %s",
                    berth.log());
            Thread.sleep(100);
        }
        return berth;
    }

    Api api() {
        return api;
    }

    Path scratchFile(String name) {
        return folder.resolve(name);
    }

    /** The berth command, pointed at this server. */
    ProcessBuilder berth(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(checkout().resolve("berth").toString());
        command.command().addAll(List.of(arguments));
        command.environment().putAll(Map.of("BERTH_TOKEN", token, "BERTH_URL", "http://127.0.0.1:" + port));
        return command;
    }

    Properties kafkaProperties() throws IOException {
        Properties properties = new Properties();
        try (Reader file = Files.newBufferedReader(folder.resolve("data").resolve(EmbeddedBroker.CLIENT_FILE))) {
            properties.load(file);
        }
        return properties;
    }

    /** Starts measuring the server's processor time, which other load on the machine disturbs less than a rate. */
    IntFunction<Figure> cpuPerItem() {
        Duration before = cpuTime();
        return items -> new Figure("server CPU", cpuTime().minus(before).toNanos() / 1e3 / items, "us/item");
    }

    /** Runs a {@code jcmd} command in the server. */
    void diagnose(String... arguments) throws IOException, InterruptedException {
        ProcessBuilder jcmd = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), "" + process.pid());
        jcmd.command().addAll(List.of(arguments));
        jcmd.redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(scratchFile("jcmd.log").toFile()));
        verify(jcmd.start().waitFor() == 0, "jcmd failed: see %s", scratchFile("jcmd.log"));
    }

    /** Without this, the log and the data folder stay for a look at what went wrong. */
    void discardOnClose() {
        discard = true;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        http.close();
        process.destroy();
        if (!process.waitFor(30, TimeUnit.SECONDS)) {
            process.destroyForcibly().waitFor();
        }
        if (discard) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } else {
            System.err.println("the server's log is " + log());
        }
    }

    private Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    private Path log() {
        return folder.resolve("standalone.log");
    }

    private static Path checkout() {
        return Path.of(System.getProperty("berth.checkout", ".")).toAbsolutePath();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
