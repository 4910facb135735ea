package dev.berth.worker.provider.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.transport.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where the {@code docker} command looks for its engine: {@code DOCKER_HOST}, then the current context, then the usual socket. */
record DockerContext(String host, @Nullable Path tlsFolder) {
    private static final String DEFAULT = "default";

    static DockerContext current(Map<String, String> environment) {
        Function<String, Optional<String>> variable =
                name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
        Optional<Path> config = variable.apply("DOCKER_CONFIG")
                .map(Path::of)
                .or(() -> variable.apply("HOME").map(home -> Path.of(home, ".docker")));
        Optional<String> host = variable.apply("DOCKER_HOST");
        if (host.isPresent()) {
            boolean tls = variable.apply("DOCKER_TLS_VERIFY").isPresent()
                    && !host.get().startsWith(Endpoint.UNIX);
            return new DockerContext(
                    host.get(),
                    tls
                            ? variable.apply("DOCKER_CERT_PATH")
                                    .map(Path::of)
                                    .or(() -> config)
                                    .orElse(Path.of(""))
                            : null);
        }
        String name = variable.apply("DOCKER_CONTEXT")
                .or(() -> config.map(folder -> folder.resolve("config.json"))
                        .filter(Files::exists)
                        .map(file -> read(file).path("currentContext").asText("")))
                .filter(value -> !value.isEmpty())
                .orElse(DEFAULT);
        return name.equals(DEFAULT)
                ? new DockerContext("unix:///var/run/docker.sock", null)
                : named(name, config.orElse(Path.of(".docker")).resolve("contexts"));
    }

    @Nullable
    Path tlsFile(String name) {
        return tlsFolder == null ? null : tlsFolder.resolve(name).toAbsolutePath();
    }

    private static DockerContext named(String name, Path contexts) {
        String id = Hashing.sha256().hashString(name, UTF_8).toString();
        Path meta = contexts.resolve("meta").resolve(id).resolve("meta.json");
        if (!Files.exists(meta)) {
            throw new Refusal(
                    ErrorCode.PROVIDER_NOT_FOUND, "the Docker context \"" + name + "\" is not in " + contexts);
        }
        Path tls = contexts.resolve("tls").resolve(id).resolve("docker");
        return new DockerContext(read(meta).at("/Endpoints/docker/Host").asText(), Files.isDirectory(tls) ? tls : null);
    }

    private static JsonNode read(Path file) {
        try {
            return Json.MAPPER.readTree(file.toFile());
        } catch (IOException e) {
            // The parser's message could quote the registry passwords that the file holds.
            throw new Refusal(ErrorCode.PROVIDER_NOT_FOUND, "cannot read " + file + " as JSON");
        }
    }
}
