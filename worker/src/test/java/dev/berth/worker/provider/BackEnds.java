package dev.berth.worker.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.schemas.text.Json;
import dev.berth.worker.ProviderTypes;
import dev.berth.worker.provider.ssh.SshSettings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The real back ends that the environment names, and their own clients, which check Berth's work. */
public final class BackEnds {
    private static final ObjectMapper SETTINGS = Json.conventions(JsonMapper.builder())
            .registerSubtypes(List.<Class<?>>copyOf(ProviderTypes.ALL))
            .build();

    private BackEnds() {}

    /** Skips the test if the variable is missing, or fails it if back ends are required. */
    public static String variable(String name) {
        String value = System.getenv(name);
        return value != null && !value.isEmpty()
                ? value
                : missing(name + " is not set: start the back ends with ops/backends/up");
    }

    /** As {@link #variable}, for a program on the path. */
    @CanIgnoreReturnValue
    public static Path program(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> Path.of(missing(name + " is not installed: run ops/backends/install")));
    }

    /** Skips the test for that reason, or fails it if back ends are required. */
    @CanIgnoreReturnValue
    public static String missing(String reason) {
        if (Boolean.parseBoolean(System.getenv("BERTH_REQUIRE_BACKENDS"))) {
            return fail(reason);
        }
        System.err.println("Skipped, since " + reason);
        return abort(reason);
    }

    public static Path lxdFolder() {
        return Path.of(variable("BERTH_TEST_LXD_DIR"));
    }

    public static String lxdSocket() {
        return "unix://" + lxdFolder().resolve("lxd/unix.socket");
    }

    public static String dockerHost() {
        return variable("BERTH_TEST_DOCKER_HOST");
    }

    public static Path sshFolder() {
        return Path.of(variable("BERTH_TEST_SSH_DIR"));
    }

    public static SshAddress sshHost() throws IOException {
        return new SshAddress(
                "root",
                "127.0.0.1",
                Integer.parseInt(Files.readString(sshFolder().resolve("port")).strip()));
    }

    /** For the test host alone, with the test images. */
    public static SshSettings sshSettings(Path key, Path knownHosts) throws IOException {
        return bind(
                SshSettings.class,
                "{'key': '%s', 'known-hosts': '%s', 'allow': ['127.0.0.1'], 'user': 'root', 'port': %s,"
                        + " 'lxd-images': {'default': 'busybox'}, 'docker-images': {'default': 'local/busybox:1'}}",
                key,
                knownHosts,
                sshHost().port());
    }

    public static SshSettings sshSettings() throws IOException {
        return sshSettings(sshFolder().resolve("client_key"), sshFolder().resolve("known_hosts"));
    }

    public static String lxc(String... arguments) {
        Path folder = lxdFolder();
        return run(Map.of("LXD_DIR", folder + "/lxd", "LXD_CONF", folder + "/client"), "lxc", arguments);
    }

    public static String docker(String... arguments) {
        return run(Map.of("DOCKER_HOST", dockerHost()), "docker", arguments);
    }

    /** What a command prints; it must succeed. */
    public static String run(Map<String, String> environment, String program, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Lists.asList(program, arguments)).redirectErrorStream(true);
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            assertThat(process.onExit().join().exitValue())
                    .as("%s: %s", builder.command(), output)
                    .isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Binds settings as the configuration does, from JSON with single quotes and {@code %s} for the values. */
    public static <T> T bind(Class<T> type, String json, Object... values) {
        try {
            return SETTINGS.readValue(json.replace('\'', '"').formatted(values), type);
        } catch (IOException e) {
            throw e.getCause() instanceof Refusal refusal ? refusal : new UncheckedIOException(e);
        }
    }
}
