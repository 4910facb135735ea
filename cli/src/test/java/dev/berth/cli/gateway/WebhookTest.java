package dev.berth.cli.gateway;

import static dev.berth.gateway.Results.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.standardwebhooks.Webhook;
import com.sun.net.httpserver.HttpServer;
import dev.berth.gateway.WebhookSettings;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebhookTest {
    private static final String SECRET =
            "whsec_" + Base64.getEncoder().encodeToString("a secret of the test's own".getBytes(UTF_8));
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    record Attempt(String path, HttpHeaders headers, String body, int status) {}

    private final ScriptedDecider decider = new ScriptedDecider();
    private final List<Attempt> attempts = new CopyOnWriteArrayList<>();
    // Status 0 drops the connection without an answer.
    private final Map<String, Integer> statuses = new ConcurrentHashMap<>();
    private HttpServer receivers;

    @BeforeEach
    void listen() throws IOException {
        receivers = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receivers.createContext("/", exchange -> {
            try (exchange) {
                String path = exchange.getRequestURI().getPath();
                int status = statuses.getOrDefault(path, 204);
                String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                attempts.add(new Attempt(
                        path, HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true), body, status));
                if (status != 0) {
                    exchange.getResponseHeaders().add("Location", "/elsewhere");
                    exchange.sendResponseHeaders(status, -1);
                }
            }
        });
        receivers.start();
    }

    @AfterEach
    void stop() {
        receivers.stop(0);
        decider.close();
    }

    @Test
    void aReceiverThatWasDownGetsAVerifiableDeliveryAfterARestartAndHeldUpNoOther() throws Exception {
        statuses.put("/down", 0);
        WebhookSettings[] webhooks = {webhook("/down", null), webhook("/up", null)};
        try (TestGateway unused = new TestGateway(decider.topics(), webhooks)) {
            decider.commit(run("prod", "one", 1, "succeeded", 0, "message", "héllo ☃"));
            await().atMost(PATIENCE)
                    .until(() -> at("/down").size() >= 2 && at("/up").size() == 1);
        }
        statuses.remove("/down");

        try (TestGateway unused = new TestGateway(decider.topics(), webhooks)) {
            await().atMost(PATIENCE).until(() -> Iterables.getLast(at("/down")).status() == 204);
        }

        Attempt delivered = Iterables.getLast(at("/down"));
        new Webhook(SECRET).verify(delivered.body(), delivered.headers());
        assertThatThrownBy(() -> new Webhook("b3RoZXI=").verify(delivered.body(), delivered.headers()))
                .hasMessageContaining("signature");
        assertThat(Json.read(delivered.body().getBytes(UTF_8), Summary.class).message())
                .isEqualTo("héllo ☃");
        assertThat(at("/down").stream()
                        .map(each -> each.headers().firstValue("webhook-id").orElseThrow())
                        .distinct())
                .singleElement()
                .asString()
                .doesNotContain(".");
        assertThat(at("/up")).hasSize(1);
    }

    @Test
    void redirectsFailGoneDisablesAndAReceiverGetsOnlyItsModelsNews() {
        statuses.putAll(Map.of("/moved", 307, "/gone", 410));
        try (TestGateway gateway = new TestGateway(
                decider.topics(), webhook("/moved", null), webhook("/gone", null), webhook("/prod", List.of("prod")))) {
            decider.commit(run("other", "foreign", 1, "succeeded", 0));
            await().atMost(PATIENCE)
                    .until(() -> gateway.get("/metrics").response().body().contains("outcome=\"gone\""));
            decider.commit(
                    run("prod", "one", 2, "failed", 0),
                    new Result.Resubmitted("prod", "one", 2, null, true, Map.of()),
                    new Result.Resubmitted("prod", "one", 2, null, false, Map.of()),
                    run("prod", "two", 3, "succeeded", 0));

            await().atMost(PATIENCE)
                    .until(() -> at("/moved").size() >= 6 && at("/prod").size() >= 2);
        }

        assertThat(at("/prod"))
                .extracting(each ->
                        Json.read(each.body().getBytes(UTF_8), Summary.class).id())
                .containsExactlyInAnyOrder("one", "two");
        assertThat(at("/gone")).hasSize(1);
        assertThat(at("/elsewhere")).isEmpty();
    }

    @Test
    void aNewReceiverGetsNothingFromBeforeItsTime() {
        decider.commit(run("prod", "old", 1, "succeeded", 0));
        try (TestGateway unused = new TestGateway(decider.topics());
                Tap summaries = new Tap(decider.topics().summaries())) {
            summaries.take("old");
        }

        try (TestGateway unused = new TestGateway(decider.topics(), webhook("/new", null))) {
            decider.commit(run("prod", "new", 2, "succeeded", 0));
            await().atMost(PATIENCE).until(() -> !at("/new").isEmpty());
        }

        assertThat(at("/new"))
                .singleElement()
                .extracting(Attempt::body)
                .asString()
                .contains("\"id\":\"new\"");
    }

    private List<Attempt> at(String path) {
        return attempts.stream().filter(attempt -> attempt.path().equals(path)).toList();
    }

    private WebhookSettings webhook(String path, List<String> models) {
        return new WebhookSettings(
                URI.create("http://127.0.0.1:" + receivers.getAddress().getPort() + path), SECRET, models);
    }
}
