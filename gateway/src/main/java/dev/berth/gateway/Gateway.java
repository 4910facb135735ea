package dev.berth.gateway;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.function.Consumer;

/** A running gateway. */
public final class Gateway implements AutoCloseable {
    private final ProbeServer probes;

    private Gateway(ProbeServer probes) {
        this.probes = probes;
    }

    /**
     * Listens, and returns without waiting to be ready. The topics must exist.
     *
     * @param onFatal told of an error that the gateway cannot carry on from, on any thread
     * @throws Refusal if the address cannot be had
     */
    public static Gateway start(
            GatewaySettings settings, PrometheusMeterRegistry metrics, Consumer<Throwable> onFatal) {
        return new Gateway(ProbeServer.start(settings.host(), settings.port(), () -> true, metrics));
    }

    public int port() {
        return probes.port();
    }

    /** Whether it can answer calls. */
    public boolean ready() {
        return port() > 0;
    }

    @Override
    public void close() {
        probes.close();
    }
}
