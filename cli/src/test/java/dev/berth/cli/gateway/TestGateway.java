package dev.berth.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.cli.testing.TestKafka;
import dev.berth.gateway.Gateway;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.TlsSettings;
import dev.berth.gateway.TokenSettings;
import dev.berth.gateway.TokenSettings.Role;
import dev.berth.gateway.TriggerSettings;
import dev.berth.gateway.WebhookSettings;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A real gateway, and calls to it. Each token's secret is its name, and each answer is held against /openapi.json. */
final class TestGateway implements AutoCloseable {
    static final Map<String, TriggerSettings> TRIGGERS = Map.of(
            "web-load", new TriggerSettings("prod", "web", 1, 20, 2, null, null, null),
            "db-load", new TriggerSettings("other", "db", 1, 3, 1, null, null, null));
    static final Map<String, TokenSettings> TOKENS = Map.of(
            "admin", TokenSettings.admin("admin"),
            "owner", new TokenSettings("owner", List.of("prod"), Role.ADMIN, null),
            "writer", new TokenSettings("writer", List.of("prod"), Role.WRITE, null),
            "reader", new TokenSettings("reader", List.of("prod"), Role.READ, null),
            "stranger", new TokenSettings("stranger", List.of("other"), Role.ADMIN, null),
            "alerts", new TokenSettings("alerts", null, null, List.of("web-load")));

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** What came back. */
    record Answer(HttpResponse<String> response) {
        int status() {
            return response.statusCode();
        }

        String header(String name) {
            return response.headers().firstValue(name).orElse(null);
        }

        JsonNode json() {
            return as(JsonNode.class);
        }

        <T> T as(Class<T> type) {
            return Json.read(response.body().getBytes(UTF_8), type);
        }

        List<JsonNode> lines() {
            return response.body()
                    .lines()
                    .map(line -> Json.read(line.getBytes(UTF_8), JsonNode.class))
                    .toList();
        }
    }

    private final Gateway gateway;
    private final List<Throwable> fatal = new CopyOnWriteArrayList<>();

    TestGateway(Topics topics, WebhookSettings... webhooks) {
        this(settings(TestKafka.properties(), topics, TestKafka.scratchFolder("gateway"), null, webhooks));
    }

    TestGateway(GatewaySettings settings) {
        gateway =
                Gateway.start(settings, new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), fatal::add, () -> true);
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .until(() -> gateway.ready() || !fatal.isEmpty());
        assertThat(fatal).isEmpty();
    }

    static GatewaySettings settings(
            Map<String, String> kafka, Topics topics, Path folder, TlsSettings tls, WebhookSettings... webhooks) {
        return new GatewaySettings(
                kafka, topics, folder, "127.0.0.1", 0, TOKENS, false, TRIGGERS, List.of(webhooks), tls);
    }

    int port() {
        return gateway.port();
    }

    Answer get(String path) {
        return call("admin", path, null).join();
    }

    Answer post(String path, String body, String... headers) {
        return call("admin", path, body, headers).join();
    }

    /** A POST if there is a body, in which single quotes stand for double ones. */
    CompletableFuture<Answer> call(String token, String path, String body, String... headers) {
        return CLIENT.sendAsync(request(token, path, body, headers), HttpResponse.BodyHandlers.ofString())
                .thenApply(Answer::new)
                .thenApply(answer -> {
                    ApiDescription.of(this).check(answer);
                    return answer;
                });
    }

    Stream<String> stream(String path) {
        return CLIENT.sendAsync(request("admin", path, null), HttpResponse.BodyHandlers.ofLines())
                .join()
                .body();
    }

    @Override
    public void close() {
        gateway.close();
        assertThat(fatal).isEmpty();
    }

    private HttpRequest request(String token, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path))
                .timeout(Duration.ofSeconds(90));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
        }
        return request.build();
    }
}
