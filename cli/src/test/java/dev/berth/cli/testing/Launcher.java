package dev.berth.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs real processes through {@code ./berth}, in a home of their own. Closing it kills those that are left. */
public final class Launcher implements AutoCloseable {
    public static final Path CHECKOUT = Path.of("").toAbsolutePath().getParent();
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path home = TestKafka.scratchFolder("launcher");
    private final Map<String, String> environment =
            new HashMap<>(Map.of("XDG_STATE_HOME", home.toString(), "JAVA_HOME", System.getProperty("java.home")));
    private final List<Process> started = new ArrayList<>();

    /** A process, and the files that it prints to. */
    public record Running(Process process, Path out, Path err) {
        public Printed end() {
            await().atMost(PATIENCE).pollDelay(Duration.ZERO).until(() -> !process.isAlive());
            return printed();
        }

        public Printed terminate() {
            process.destroy();
            return end();
        }

        public void kill() {
            process.destroyForcibly().onExit().join();
        }

        public Running ready(int port) {
            HttpClient http = HttpClient.newHttpClient();
            HttpRequest probe = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/readyz"))
                    .build();
            await().atMost(PATIENCE)
                    .failFast(() ->
                            assertThat(process.isAlive()).as("%s", printed()).isTrue())
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .until(() -> http.send(probe, HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            == 200);
            return this;
        }

        public Printed printed() {
            try {
                return new Printed(
                        process.isAlive() ? -1 : process.exitValue(), Files.readString(out), Files.readString(err));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    public Path home() {
        return home;
    }

    public void set(String variable, Object value) {
        environment.put(variable, value.toString());
    }

    /** In-process commands with the same environment and data folder, which are quicker. */
    public Shell shell() {
        return new Shell(Map.copyOf(environment), "", false);
    }

    public Printed berth(String command, Object... more) {
        return start(command, more).end();
    }

    public Running start(String command, Object... more) {
        return program(CHECKOUT.resolve("berth"), command, more);
    }

    public Running standalone(int port, Object... more) {
        return start("standalone --kafka-port 0 --port " + port, more).ready(port);
    }

    public Running program(Object program, String command, Object... more) {
        Path out = home.resolve(started.size() + ".out");
        Path err = home.resolve(started.size() + ".err");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(program.toString()), Shell.words(command, more).stream())
                                .toList())
                .directory(CHECKOUT.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("BERTH_.*|DOCKER_.*|LXD_.*|JDK_JAVA_OPTIONS|JAVA_TOOL_OPTIONS"));
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            started.add(process);
            process.getOutputStream().close();
            return new Running(process, out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        for (Process process : started) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }
}
