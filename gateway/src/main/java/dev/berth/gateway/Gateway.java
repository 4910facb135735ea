package dev.berth.gateway;

import dev.berth.gateway.feed.Follower;
import dev.berth.gateway.feed.Pulse;
import dev.berth.gateway.feed.ResultsTopic;
import dev.berth.gateway.feed.SummaryPublisher;
import dev.berth.gateway.http.Api;
import dev.berth.gateway.http.Listener;
import dev.berth.gateway.http.Readiness;
import dev.berth.gateway.kafka.Clients;
import dev.berth.gateway.kafka.Loop;
import dev.berth.gateway.store.Store;
import dev.berth.gateway.submit.Submitter;
import dev.berth.gateway.submit.Watches;
import dev.berth.gateway.view.Change;
import dev.berth.gateway.view.Inventory;
import dev.berth.gateway.view.Runs;
import dev.berth.gateway.webhook.Courier;
import dev.berth.schemas.inventory.MachineState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A running gateway: HTTP in front, the view behind it, and the threads that feed and publish from the view. */
public final class Gateway implements AutoCloseable {
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final List<Loop> loops = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Listener listener;
    private final BooleanSupplier ready;

    private Gateway(
            GatewaySettings settings,
            PrometheusMeterRegistry metrics,
            Consumer<Throwable> onFatal,
            BooleanSupplier alsoReady) {
        try {
            Store store = new Store(settings.folder().resolve("view"));
            closers.push(store::close);
            listener = new Listener();
            closers.push(listener::close);
            Clients clients = new Clients(settings.kafka(), settings.topics(), settings.alone());
            ResultsTopic topic = new ResultsTopic(clients);
            closers.push(topic::close);
            Runs runs = new Runs(store);
            Watches watches = new Watches(listener.vertx(), runs, metrics);
            Submitter submitter = new Submitter(clients, listener.loop(), watches, onFatal);
            closers.push(submitter::close);

            Pulse pulse = new Pulse(topic, metrics);
            Follower follower = new Follower(clients, topic, pulse, store, metrics);
            SummaryPublisher publisher = new SummaryPublisher(clients, follower, runs, metrics);
            Consumer<List<Change>> tell = changes -> {
                listener.loop().runOnContext(onLoop -> watches.tell(changes));
                publisher.hear(changes);
            };
            loops.add(new Loop("connect", submitter::connect, onFatal));
            loops.add(new Loop("pulse", pulse::run, onFatal));
            loops.add(new Loop("view", () -> follower.run(tell), onFatal));
            loops.add(new Loop("summaries", publisher::run, onFatal));
            List<Courier> couriers = settings.webhooks().stream()
                    .map(webhook -> new Courier(webhook, clients, metrics))
                    .toList();
            couriers.forEach(courier -> loops.add(new Loop(courier.job(), courier::run, onFatal)));
            closers.push(this::stopLoops);

            Inventory inventory = new Inventory(store);
            Readiness readiness = new Readiness(follower, pulse, submitter);
            // A gateway that is alone may live for one command, with no other to mark where a new webhook begins.
            ready = () -> !closed.get()
                    && readiness.isReady()
                    && (!settings.alone() || couriers.stream().allMatch(Courier::hasBegun));
            countMachines(inventory, follower, metrics);
            new Api(settings, readiness, inventory, runs, watches, submitter, metrics)
                    .serve(listener, () -> ready.getAsBoolean() && alsoReady.getAsBoolean());
            closers.push(() -> listener.drain(watches::abandonAll));
            loops.forEach(Loop::start);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * Listens, and returns without waiting to be ready. The topics must exist.
     *
     * @param onFatal told of an error that the gateway cannot carry on from, on any thread
     * @param alsoReady the process's other parts, which {@code /readyz} also speaks for
     * @throws Refusal if the address or the TLS files cannot be had
     */
    public static Gateway start(
            GatewaySettings settings,
            PrometheusMeterRegistry metrics,
            Consumer<Throwable> onFatal,
            BooleanSupplier alsoReady) {
        return new Gateway(settings, metrics, onFatal, alsoReady);
    }

    public int port() {
        return listener.port();
    }

    /** Whether its view has caught up and Kafka answers. */
    public boolean ready() {
        return ready.getAsBoolean();
    }

    /** Answers whoever waits with their summary so far, hands its share of the publishing over, and stops. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            closers.forEach(Runnable::run);
        }
    }

    private void stopLoops() {
        loops.forEach(Loop::stop);
        loops.forEach(Loop::close);
    }

    private void countMachines(Inventory inventory, Follower follower, PrometheusMeterRegistry metrics) {
        for (MachineState state : MachineState.values()) {
            Gauge.builder(
                            "berth.machines",
                            () -> follower.isCaughtUp() && !closed.get()
                                    ? inventory.machinesByState().get(state)
                                    : null)
                    .description("The whole fleet's machines, as this gateway sees them")
                    .tag("state", state.toString())
                    .register(metrics);
        }
    }
}
