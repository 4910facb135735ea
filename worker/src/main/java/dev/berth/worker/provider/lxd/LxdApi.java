package dev.berth.worker.provider.lxd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Iterables;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.provider.NotYet;
import dev.berth.worker.provider.transport.DaemonError;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.HttpApi;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** LXD's envelopes, errors and background operations. */
final class LxdApi implements AutoCloseable {
    static final Duration WAIT = Duration.ofSeconds(5);

    private static final int SUCCESS = 200;
    // Not exec or console, which last as long as their user likes.
    private static final Pattern LIFE_CYCLE = Pattern.compile(
            "(Creating|Starting|Stopping|Restarting|Unfreezing|Updating|Deleting) (instance|container)");
    private static final Pattern BUSY =
            Pattern.compile("(?i)is busy running|matching non-reusable operation|operation timed out");

    final HttpApi http;

    LxdApi(Dialer dialer) {
        this.http = new HttpApi(dialer);
    }

    /** A reply's content, or an operation's. {@code error} is empty on success. */
    record Result(int status, String error, JsonNode metadata) {
        boolean isMissing() {
            return status == 404;
        }

        boolean says(String words) {
            return error.toLowerCase(Locale.ROOT).contains(words);
        }

        JsonNode orThrow() throws NotYet {
            if (error.isEmpty()) {
                return metadata;
            }
            if (BUSY.matcher(error).find()) {
                throw new NotYet("LXD to finish another operation on the instance");
            }
            Fault fault = DaemonError.of("LXD", status, error).fault();
            if (status == 403) {
                fault = fault.withHint("add the client certificate on the server: lxc config trust add CERT");
            } else if (says("no root device")) {
                fault = fault.withHint("give the profile a root disk, as lxd init does");
            }
            throw fault.refusal();
        }
    }

    static String instancePath(String name) {
        return "/1.0/instances/" + HttpApi.escape(name);
    }

    Result call(String method, String path, @Nullable Object body) throws IOException {
        HttpApi.Reply reply = http.call(method, path, body, HttpApi.TIMEOUT);
        if (!reply.body().startsWith("{")) {
            throw new IOException("LXD's endpoint answered HTTP " + reply.status() + " without JSON");
        }
        JsonNode envelope = reply.json();
        String error = reply.status() < 300 ? "" : envelope.path("error").asText();
        return new Result(
                reply.status(),
                reply.status() >= 300 && error.isEmpty() ? "HTTP " + reply.status() : error,
                envelope.path("metadata"));
    }

    JsonNode get(String path) throws IOException {
        return call("GET", path, null).orThrow();
    }

    Optional<JsonNode> find(String path) throws IOException {
        Result result = call("GET", path, null);
        return result.isMissing() ? Optional.empty() : Optional.of(result.orThrow());
    }

    /** Makes a call that may start an operation, and waits a few seconds for that to end. */
    Result run(String method, String path, @Nullable Object body) throws IOException {
        Result started = call(method, path, body);
        return started.status() == 202 ? await(started.metadata()) : started;
    }

    /** The operations now changing an instance, by its name. An instance that is being created can read as missing. */
    Map<String, JsonNode> operationsByInstance() throws IOException {
        Map<String, JsonNode> byInstance = new HashMap<>();
        JsonNode byStatus = get("/1.0/operations?recursion=1");
        for (JsonNode operation : Iterables.concat(byStatus.path("pending"), byStatus.path("running"))) {
            if (LIFE_CYCLE.matcher(operation.path("description").asText()).matches()) {
                operation.at("/resources/instances").forEach(url -> byInstance.put(lastSegment(url), operation));
            }
        }
        return byInstance;
    }

    /** Waits a few seconds for every operation on the instance to end, and returns how the last that it saw did. */
    Optional<Result> awaitQuiet(String name) throws IOException {
        JsonNode operation = operationsByInstance().get(name);
        if (operation == null) {
            return Optional.empty();
        }
        Result result = await(operation);
        if (operationsByInstance().containsKey(name)) {
            throw new NotYet("LXD to finish another operation on the instance");
        }
        return Optional.of(result);
    }

    /** The name at the end of one of the URLs in LXD's lists. */
    static String lastSegment(JsonNode url) {
        String path = URI.create(url.asText()).getPath();
        return path.substring(path.lastIndexOf('/') + 1);
    }

    @Override
    public void close() {
        http.close();
    }

    private Result await(JsonNode operation) throws IOException {
        Result waited = call(
                "GET", "/1.0/operations/" + operation.path("id").asText() + "/wait?timeout=" + WAIT.toSeconds(), null);
        JsonNode now = waited.metadata();
        // A finished operation is soon forgotten, so its absence says nothing. The next call looks at the instance.
        if (waited.isMissing()
                || waited.says("deadline exceeded")
                || (waited.error().isEmpty() && now.path("status_code").asInt() < SUCCESS)) {
            throw new NotYet(
                    "LXD to finish " + operation.path("description").asText().toLowerCase(Locale.ROOT),
                    Duration.ofMillis(50));
        }
        if (!waited.error().isEmpty() || now.path("status_code").asInt() == SUCCESS) {
            return waited;
        }
        // The wait answers HTTP 200 even when the operation failed.
        String error = now.path("err").asText();
        return new Result(400, error.isEmpty() ? "the operation was cancelled" : error, MissingNode.getInstance());
    }
}
