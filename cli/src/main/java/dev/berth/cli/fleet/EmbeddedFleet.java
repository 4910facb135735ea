package dev.berth.cli.fleet;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Endpoint;
import dev.berth.cli.config.FleetConfiguration;
import dev.berth.cli.folder.DataFolder;
import dev.berth.gateway.Gateway;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.TlsSettings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.Worker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A broker, a worker and a gateway in this process, on one data folder. */
public record EmbeddedFleet(Endpoint endpoint, EmbeddedBroker broker) {
    public static final String TOKEN_FILE = "token";
    private static final Duration READY_POLL = Duration.ofMillis(5);

    /**
     * How to start.
     *
     * @param token the admin token; null for the one in the data folder
     * @param lasting false for a fleet that serves one command, on loopback and without TLS
     * @param models those to create if they are missing, each with its provider
     */
    public record Plan(
            FleetConfiguration config,
            Roles.Listen listen,
            int kafkaPort,
            @Nullable String token,
            boolean lasting,
            Map<String, String> models) {}

    /** Returns once the fleet serves and the folder says where. Closing the parts stops it. */
    public static EmbeddedFleet start(DataFolder.Hold hold, Plan plan, Parts parts, Consumer<String> notes) {
        FleetConfiguration config = plan.config();
        String token = plan.token() != null ? plan.token() : hold.secret(TOKEN_FILE);
        CompletableFuture<Void> natives = inBackground(() -> Natives.load(hold));
        EmbeddedBroker broker = parts.add(EmbeddedBroker.start(hold, plan.kafkaPort()));
        Set<String> providers = config.providers().keySet();
        TopicSetup.prepare(
                broker.clientProperties(), config.file().values().topics().embedded(), providers);
        join(natives);

        Map<String, String> kafka = new HashMap<>(broker.clientProperties());
        if (!plan.lasting()) {
            // A consumer that closes first waits out its last fetch, and the user waits for that.
            kafka.put("fetch.max.wait.ms", "30");
            // It starts and stops sooner, and is never idle for long enough to mind the wake-ups.
            kafka.putAll(Map.of("retry.backoff.ms", "5", "poll.ms", "25"));
        }
        Roles roles =
                new Roles(new Roles.Ground(config.file(), kafka, hold.folder().path(), true), parts);
        if (plan.lasting()) {
            roles.measureMemory();
        }
        GatewaySettings settings = roles.gatewaySettings(plan.listen(), token, plan.lasting());
        AtomicBoolean serving = new AtomicBoolean();
        CompletableFuture<Void> working = inBackground(() -> {
            Worker worker = parts.add(roles.startWorker(config.providers(), providers));
            awaitReady(worker::ready, parts);
        });
        Gateway gateway;
        try {
            gateway = parts.add(roles.startGateway(settings, serving::get));
        } catch (RuntimeException e) {
            parts.fail(e);
            working.exceptionally(alsoFailed -> null).join();
            throw e;
        }
        join(working);
        awaitReady(gateway::ready, parts);

        DataFolder.Address address = address(settings, gateway.port(), plan.lasting());
        Endpoint endpoint = Endpoints.local(address, token);
        BerthClient client = new BerthClient(endpoint);
        plan.models().forEach((model, provider) -> Models.ensure(client, model, provider, notes));
        hold.announce(address);
        parts.add(hold::withdraw);
        serving.set(true);
        return new EmbeddedFleet(endpoint, broker);
    }

    private static DataFolder.Address address(GatewaySettings settings, int port, boolean lasting) {
        TlsSettings tls = settings.tls();
        String host = Set.of("0.0.0.0", "::").contains(settings.host()) ? "127.0.0.1" : settings.host();
        String url =
                (tls == null ? "http://" : "https://") + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        return new DataFolder.Address(url, tls == null ? null : tls.cert().toString(), lasting);
    }

    private static void awaitReady(BooleanSupplier ready, Parts parts) {
        while (!ready.getAsBoolean()) {
            if (parts.fatal().isDone()) {
                throw new Refusal(
                        ErrorCode.UNAVAILABLE,
                        "the fleet cannot start: "
                                + Throwables.getRootCause(parts.fatal().join()));
            }
            Uninterruptibles.sleepUninterruptibly(READY_POLL);
        }
    }

    private static CompletableFuture<Void> inBackground(Runnable step) {
        return CompletableFuture.runAsync(step, task -> new Thread(task, "berth-start").start());
    }

    private static void join(CompletableFuture<Void> step) {
        try {
            step.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
