package dev.berth.ops.chaos;

import com.google.common.collect.ImmutableMap;
import dev.berth.ops.bench.Workshop;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A standalone with a small heap, and calls to it that are made once and whose refusals are answers. */
final class Direct implements AutoCloseable {
    static final String HEAP = "512m";

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Node standalone;

    /** The model {@code default} is on sim. The provider {@code stuck} never finishes a machine. */
    Direct(Workshop workshop) throws IOException {
        var providers = ImmutableMap.of(
                "quick", Map.of("type", "sim"), "stuck", Map.of("type", "sim", "latency", "24h", "concurrency", 1));
        standalone = new Servers(workshop, Map.of("providers", providers), "-Xmx" + HEAP).standalone();
    }

    Node node() {
        return standalone;
    }

    Front front() {
        return new Front(List.of(standalone));
    }

    CompletableFuture<HttpResponse<String>> post(String query, String contentType, String body) {
        return send(to("/v1/requests" + query)
                .header("Content-Type", contentType)
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    CompletableFuture<HttpResponse<String>> get(String path) {
        return send(to(path));
    }

    /** Requests for one machine each, as JSON Lines, with the ids {@code prefix-from} and on. */
    static String lines(String model, String prefix, int from, int count) {
        StringBuilder lines = new StringBuilder();
        for (int number = from; number < from + count; number++) {
            lines.append("{\"id\":\"")
                    .append(prefix)
                    .append('-')
                    .append(number)
                    .append("\",\"model\":\"")
                    .append(model)
                    .append("\",\"op\":\"add-machines\",\"machines\":[{}]}\n");
        }
        return lines.toString();
    }

    @Override
    public void close() {
        standalone.close();
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(Servers.url(standalone).resolve(path))
                .header("Authorization", Servers.authorization())
                .timeout(Front.PATIENCE);
    }

    private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
