package dev.berth.gateway.http;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.BooleanSupplier;

/** The routes that both roles serve without a token. */
public record Probes(BooleanSupplier ready, PrometheusMeterRegistry metrics) {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    public void mount(Router router) {
        router.get("/healthz").handler(call -> say(call, 200, "ok"));
        router.get("/readyz").handler(call -> {
            boolean isReady = ready.getAsBoolean();
            say(call, isReady ? 200 : 503, isReady ? "ready" : "not ready");
        });
        router.get("/metrics")
                .blockingHandler(call -> call.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, PROMETHEUS_TEXT)
                        .end(metrics.scrape()));
    }

    private static void say(RoutingContext call, int status, String text) {
        call.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain")
                .end(text + "\n");
    }
}
