package dev.berth.worker.provider.docker;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.berth.worker.provider.transport.DaemonError;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.HttpApi;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Docker's API, in the newest version that both sides know. */
final class DockerApi implements AutoCloseable {
    private static final int NEWEST_KNOWN_MINOR = 47;

    private final HttpApi http;
    private volatile @Nullable Engine engine;

    DockerApi(Dialer dialer) {
        this.http = new HttpApi(dialer);
    }

    record Engine(String pathPrefix, String architecture) {}

    Engine engine() throws IOException {
        Engine known = engine;
        if (known == null) {
            JsonNode version = orThrow(http.call("GET", "/version", null, HttpApi.TIMEOUT));
            int newest = Math.min(minor(version.path("ApiVersion")), NEWEST_KNOWN_MINOR);
            int agreed = Math.max(newest, minor(version.path("MinAPIVersion")));
            known = new Engine("/v1." + agreed, version.path("Arch").asText());
            engine = known;
        }
        return known;
    }

    HttpApi.Reply call(String method, String path, @Nullable Object body) throws IOException {
        return call(method, path, body, HttpApi.TIMEOUT);
    }

    HttpApi.Reply call(String method, String path, @Nullable Object body, Duration timeout) throws IOException {
        HttpApi.Reply reply = http.call(method, engine().pathPrefix() + path, body, timeout);
        if (reply.status() == 400 && message(reply).startsWith("client version")) {
            engine = null;
            throw new IOException("the Docker engine changed its version: " + message(reply));
        }
        return reply;
    }

    JsonNode get(String path) throws IOException {
        return orThrow(call("GET", path, null));
    }

    Optional<JsonNode> find(String path) throws IOException {
        HttpApi.Reply reply = call("GET", path, null);
        return reply.status() == 404 ? Optional.empty() : Optional.of(orThrow(reply));
    }

    /** 304, for a start or stop that was not needed, is success. */
    static JsonNode orThrow(HttpApi.Reply reply) throws IOException {
        if (reply.status() >= 400) {
            throw DaemonError.of("Docker", reply.status(), message(reply));
        }
        return reply.json();
    }

    static String message(HttpApi.Reply reply) throws IOException {
        return reply.body().startsWith("{")
                ? reply.json().path("message").asText()
                : reply.body().strip();
    }

    @Override
    public void close() {
        http.close();
    }

    private static int minor(JsonNode version) {
        return requireNonNullElse(Ints.tryParse(version.asText().replaceFirst("^1\\.", "")), 0);
    }
}
