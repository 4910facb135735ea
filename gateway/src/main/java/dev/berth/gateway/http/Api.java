package dev.berth.gateway.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.TlsSettings;
import dev.berth.gateway.access.Caller;
import dev.berth.gateway.access.Tokens;
import dev.berth.gateway.console.ConsoleFiles;
import dev.berth.gateway.gather.Problems;
import dev.berth.gateway.submit.Submitter;
import dev.berth.gateway.submit.Watches;
import dev.berth.gateway.view.Inventory;
import dev.berth.gateway.view.Runs;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** The table of routes, and what every call under {@code /v1} goes through. */
public final class Api {
    private static final Duration[] BUCKETS = LongStream.of(5, 25, 100, 500, 2500, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    /** A route under {@code /v1}, with the query parameters that it takes. */
    record Route(HttpMethod method, String path, Set<String> parameters, Consumer<Call> handler) {}

    private final GatewaySettings settings;
    private final PrometheusMeterRegistry metrics;
    private final Tokens tokens;
    private final List<Route> routes;
    private final Buffers buffers = new Buffers(Bounds.BUFFERED_BYTES, Duration.ofMinutes(1));
    private final Meter.MeterProvider<Timer> calls;

    public Api(
            GatewaySettings settings,
            Readiness readiness,
            Inventory inventory,
            Runs runs,
            Watches watches,
            Submitter submitter,
            PrometheusMeterRegistry metrics) {
        this.settings = settings;
        this.metrics = metrics;
        tokens = new Tokens(settings.tokens());
        calls = Timer.builder("berth.http.call.duration")
                .description("Calls under /v1, with the time that they asked to wait")
                .serviceLevelObjectives(BUCKETS)
                .withRegistry(metrics);
        SubmitRoutes submit = new SubmitRoutes(readiness, submitter, watches, settings.triggers());
        RequestRoutes requests = new RequestRoutes(readiness, inventory, runs, watches);
        InventoryRoutes lists = new InventoryRoutes(readiness, inventory);
        routes = List.of(
                new Route(HttpMethod.POST, "/v1/requests", Set.of("wait"), submit::requests),
                new Route(HttpMethod.POST, "/v1/triggers/:name", Set.of("wait"), submit::trigger),
                get("/v1/models/:model/requests/:id", requests::summary, "wait"),
                get("/v1/models/:model/requests/:id/items", requests::items, "limit", "after", "state"),
                get("/v1/models/:model/requests/:id/events", requests::events),
                get("/v1/models/:model/requests", requests::list, "limit", "after", "state", "request"),
                get(
                        "/v1/models/:model/machines",
                        lists::machines,
                        "limit",
                        "after",
                        "state",
                        "request",
                        "label",
                        "name",
                        "within",
                        "topLevel"),
                get("/v1/models/:model/applications", lists::applications, "limit", "after", "units"),
                get("/v1/models/:model", lists::model),
                get("/v1/models", lists::models, "limit", "after"),
                get("/v1/activity", lists::activity, "model", "span"),
                get("/v1/token", TokenRoutes::describe));
    }

    public void serve(Listener listener, BooleanSupplier ready) {
        Router router = Router.router(listener.vertx());
        for (Route route : routes) {
            router.route(route.method(), route.path()).handler(context -> handle(route, context));
        }
        new Probes(ready, metrics).mount(router);
        ConsoleFiles.mount(router);
        router.get("/openapi.json").handler(context -> new Reply(context, buffers).json(200, OpenApi.document()));
        for (int status : List.of(400, 404, 405, 500)) {
            router.errorHandler(status, context -> unrouted(status, context));
        }
        listener.listen(options(listener.vertx()), router);
    }

    List<Route> routes() {
        return routes;
    }

    private static Route get(String path, Consumer<Call> handler, String... parameters) {
        return new Route(HttpMethod.GET, path, Set.of(parameters), handler);
    }

    private void handle(Route route, RoutingContext context) {
        long start = System.nanoTime();
        Reply reply = new Reply(context, buffers);
        reply.onEnd(() -> calls.withTags(
                        "route",
                        route.path(),
                        "status",
                        Integer.toString(context.response().getStatusCode()))
                .record(System.nanoTime() - start, TimeUnit.NANOSECONDS));
        reply.guard(() -> {
            Caller caller = authenticate(context);
            route.handler()
                    .accept(new Call(context, caller, new Query(context.queryParams(), route.parameters()), reply));
        });
    }

    private void unrouted(int status, RoutingContext context) {
        Reply reply = new Reply(context, buffers);
        reply.guard(() -> {
            if (status == 500) {
                throw new IllegalStateException(context.failure());
            }
            String path = requireNonNullElse(context.request().path(), "");
            if (path.startsWith("/v1")) {
                authenticate(context);
            }
            Fault fault = status == 400
                    ? Fault.of(ErrorCode.INVALID_REQUEST, "the URL or its Host header is malformed")
                    : Fault.of(
                            ErrorCode.NOT_FOUND,
                            "there is no " + context.request().method() + " " + path);
            reply.problem(Problems.of(status, fault.withHint("the routes are in /openapi.json"), null));
        });
    }

    private Caller authenticate(RoutingContext context) {
        return tokens.authenticate(context.request().getHeader(HttpHeaders.AUTHORIZATION));
    }

    private HttpServerOptions options(Vertx vertx) {
        HttpServerOptions options = new HttpServerOptions()
                .setHost(settings.host())
                .setPort(settings.port())
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true)
                .setMaxChunkSize(65_536)
                .setMaxInitialLineLength(16_384)
                .setAcceptBacklog(4096)
                .setIdleTimeout((int) Query.MAX_WAIT.plusMinutes(1).toSeconds());
        TlsSettings tls = settings.tls();
        return tls == null ? options : options.setSsl(true).setKeyCertOptions(keys(tls, vertx));
    }

    private static PemKeyCertOptions keys(TlsSettings tls, Vertx vertx) {
        PemKeyCertOptions keys = new PemKeyCertOptions()
                .setCertPath(tls.cert().toString())
                .setKeyPath(tls.key().toString());
        try {
            keys.loadKeyStore(vertx);
            return keys;
        } catch (Exception e) {
            throw Fault.of(
                            ErrorCode.INVALID_REQUEST,
                            "cannot use tls.cert " + tls.cert() + " with tls.key " + tls.key() + ": "
                                    + Throwables.getRootCause(e))
                    .withField("tls")
                    .withHint("both are PEM files, and the key has no password")
                    .refusal();
        }
    }
}
