package dev.berth.cli.fleet;

import dev.berth.cli.config.ConfigurationFile;
import dev.berth.gateway.Gateway;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.ProbeServer;
import dev.berth.gateway.TokenSettings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.BindingFaults;
import dev.berth.worker.Worker;
import dev.berth.worker.WorkerSettings;
import dev.berth.worker.provider.ProviderSettings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Starts gateways and workers from a configuration, on any Kafka. */
public final class Roles {
    private static final String ADMIN = "admin";

    /** Where a server listens. Port 0 is any free one. */
    public record Listen(String host, int port) {}

    /** What a gateway and a worker both stand on. {@code alone} says that the fleet has only this one of each. */
    public record Ground(ConfigurationFile config, Map<String, String> kafka, Path folder, boolean alone) {}

    private final Ground ground;
    private final Parts parts;
    private final PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    public Roles(Ground ground, Parts parts) {
        this.ground = ground;
        this.parts = parts;
    }

    /** The providers that a worker calls: those chosen, or else all. */
    public static Set<String> executors(Set<String> configured, List<String> chosen) {
        if (configured.isEmpty()) {
            throw new Refusal(
                    ErrorCode.INVALID_REQUEST,
                    "a worker needs a provider: list one under providers in the --config file");
        }
        for (String name : chosen) {
            if (!configured.contains(name)) {
                throw BindingFaults.unknown("providers", "provider", name, name, List.copyOf(configured))
                        .refusal();
            }
        }
        return new LinkedHashSet<>(chosen.isEmpty() ? configured : chosen);
    }

    /** For a server. A short command would only wait for the management classes to load. */
    public void measureMemory() {
        new JvmMemoryMetrics().bindTo(metrics);
    }

    /** The admin token, if there is one, joins the configured ones under the name {@code admin}. */
    public GatewaySettings gatewaySettings(Listen listen, @Nullable String adminToken, boolean tls) {
        return ground.config().locating(config -> {
            Map<String, TokenSettings> tokens = new LinkedHashMap<>(config.tokens());
            if (adminToken != null
                    && tokens.values().stream()
                            .noneMatch(token -> token.secret().equals(adminToken.strip()))) {
                tokens.put(tokens.containsKey(ADMIN) ? "berth-" + ADMIN : ADMIN, TokenSettings.admin(adminToken));
            }
            return new GatewaySettings(
                    ground.kafka(),
                    config.topics().names(),
                    ground.folder().resolve("gateway"),
                    listen.host(),
                    listen.port(),
                    tokens,
                    ground.alone(),
                    config.triggers(),
                    config.webhooks(),
                    tls ? config.tls() : null);
        });
    }

    /** {@code /readyz} passes once the gateway is ready and so is {@code rest}. */
    public Gateway startGateway(GatewaySettings settings, BooleanSupplier rest) {
        Gateway gateway = ground.config().locating(config -> Gateway.start(settings, metrics, parts::fail, rest));
        measureReadiness("gateway", gateway::ready);
        return gateway;
    }

    public Worker startWorker(Map<String, ProviderSettings> providers, Set<String> executors) {
        Worker worker = ground.config()
                .locating(config -> Worker.start(
                        new WorkerSettings(
                                ground.kafka(),
                                config.topics().names(),
                                providers,
                                config.ssh(),
                                config.policies(),
                                executors,
                                ground.folder().resolve("worker"),
                                ground.alone()),
                        metrics,
                        parts::fail));
        measureReadiness("worker", worker::ready);
        return worker;
    }

    public ProbeServer startProbes(Listen listen, BooleanSupplier ready) {
        return ProbeServer.start(listen.host(), listen.port(), ready, metrics);
    }

    private void measureReadiness(String role, BooleanSupplier ready) {
        Gauge.builder("berth.ready", () -> ready.getAsBoolean() ? 1 : 0)
                .description("Whether this process is ready in that role")
                .tag("role", role)
                .register(metrics);
    }
}
