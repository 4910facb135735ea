package dev.berth.gateway;

import dev.berth.gateway.http.Listener;
import dev.berth.gateway.http.Probes;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.util.function.BooleanSupplier;

/** Serves {@code /healthz}, {@code /readyz} and {@code /metrics} for a process that has no gateway. */
public final class ProbeServer implements AutoCloseable {
    private final Listener listener = new Listener();

    private ProbeServer() {}

    /** Port 0 is any free one. Throws a {@link Refusal} if the address cannot be had. */
    public static ProbeServer start(String host, int port, BooleanSupplier ready, PrometheusMeterRegistry metrics) {
        ProbeServer server = new ProbeServer();
        Router router = Router.router(server.listener.vertx());
        new Probes(ready, metrics).mount(router);
        try {
            server.listener.listen(new HttpServerOptions().setHost(host).setPort(port), router);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
        return server;
    }

    public int port() {
        return listener.port();
    }

    @Override
    public void close() {
        listener.close();
    }
}
