package dev.berth.cli.simulator;

import static dev.berth.cli.simulator.World.DAY;
import static dev.berth.cli.simulator.World.HOUR;
import static dev.berth.cli.simulator.World.MINUTE;
import static dev.berth.cli.simulator.World.SECOND;

import dev.berth.cli.simulator.World.Mishap;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Request;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.FakeRules;
import dev.berth.worker.decider.Feed;
import dev.berth.worker.decider.Input;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.provider.Throughput;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One seed: a workload under faults, then a calm in which all must settle, then the end of every model. */
final class Simulation {
    private static final int REQUESTS = 30;
    private static final int MAX_STEPS = 200_000;
    private static final long MAX_SKEW = 25 * SECOND;

    private final World world;
    private final Ledger ledger = new Ledger();
    private final Feed feed = new Feed();
    private final InstanceChecks instances = new InstanceChecks(ledger);
    private final InventoryChecks inventory = new InventoryChecks(ledger);
    private final RequestChecks requests = new RequestChecks(ledger);
    private final OutcomeChecks outcomes = new OutcomeChecks();
    private final Workload workload;
    private final UnreliableCloud cloud;
    private final Partition partition;
    private final Executors executors;
    private long setBack;
    private long deciderSkew;
    private long executorSkew;
    private int steps;

    Simulation(long seed, Consumer<Supplier<String>> history) {
        world = new World(seed, history);
        Throughput throughput = new Throughput(world.pick(1, 2, 8), world.pick(1, 4, 16), world.pick(1, 4), 0);
        FakeRules rules = new FakeRules(throughput, world.oneIn(4) ? List.of("east", "west") : List.of());
        workload = new Workload(world, ledger);
        cloud = new UnreliableCloud(world, instances);
        partition = new Partition(
                world, new DeciderSettings(Map.of("cloud", rules), Policies.NONE), this::deciderClock, this::read);
        executors =
                new Executors(world, throughput, cloud, () -> world.now() - setBack + executorSkew, partition::write);
        Workload.FOREIGN.forEach(cloud::makeByHand);
    }

    void run() {
        long pace = world.pick(300L, 10 * SECOND, 2 * MINUTE);
        for (int request = 0; request < REQUESTS; request++) {
            submit(workload.next());
            disturb();
            pass(world.upTo(world.pick(30L, 500L, pace, pace)));
        }
        pass(world.upTo(10 * MINUTE));

        world.stopMishaps();
        pass(HOUR);
        forEachModel(model -> "'op':'unblock'");
        pass(3 * HOUR);
        checkAtRest();

        destroyModels();
        checkAtRest();

        pass(Limits.ID_MEMORY.toMillis() + DAY);
        checkNothingIsLeft();
    }

    /** The ops of which a request has succeeded. */
    Set<String> succeededOps() {
        return requests.succeededOps;
    }

    private void checkNothingIsLeft() {
        Set<String> left = new TreeSet<>(partition.stored.keySet());
        left.remove("partition");
        // An update that is broken off never gives back its hold on the blueprint that it was moving to.
        left.removeIf(key -> partition.mayHaveBrokenOff() && key.matches("(blueprint|members|by)/.*"));
        Invariant.EVERYTHING_EXPIRES.check(
                left.isEmpty() && feed.latest.isEmpty(), "%s are stored, and %s published", left, feed.latest.keySet());
    }

    private void submit(Request request) {
        String nonce = Integer.toString(ledger.submitted.size());
        ledger.submitted.put(nonce, request);
        partition.write(
                new Input.Submitted(
                        new Input.Sender(request.model(), request.id(), nonce, "tester", Map.of()), request),
                false);
    }

    private void disturb() {
        if (world.suffers(Mishap.MEDDLING)) {
            cloud.meddle();
        }
        if (world.suffers(Mishap.CRASHED_EXECUTOR)) {
            world.after(world.upTo(300), () -> executors.crash(false));
        }
        if (world.suffers(Mishap.REPLAYED_ACTIONS)) {
            executors.crash(true);
        }
        if (world.suffers(Mishap.CLOCK_JUMP)) {
            world.after(world.upTo(300), this::jumpClocks);
        }
    }

    private void jumpClocks() {
        deciderSkew = world.upTo(2 * MAX_SKEW) - MAX_SKEW;
        executorSkew = world.upTo(2 * MAX_SKEW) - MAX_SKEW;
        if (world.oneIn(4)) {
            setBack += world.upTo(10 * MINUTE);
        } else if (world.oneIn(2)) {
            world.suspend(world.pick(2 * MINUTE, HOUR, 45 * DAY));
        }
        world.note("clocks jumped, the decider's to", Instant.ofEpochMilli(deciderClock()));
    }

    private void pass(long millis) {
        long until = world.now() + millis;
        while (Math.min(world.nextEventAt(), partition.nextWorkAt()) <= Math.max(until, world.now())) {
            Invariant.EVERY_REQUEST_ENDS.check(++steps < MAX_STEPS, "the fleet never comes to rest");
            if (world.nextEventAt() <= Math.max(world.now(), partition.nextWorkAt())
                    && (partition.nextWorkAt() > world.now() || world.oneIn(2))) {
                world.runNextEvent();
            } else {
                world.skipTo(partition.nextWorkAt());
                partition.transact();
            }
        }
        world.skipTo(until);
    }

    private void read(Partition.Committed committed) {
        Decision decision = committed.decision();
        decision.results().forEach(result -> world.note("  published", result));
        decision.actions().forEach(action -> world.note("  asked", action.tasks()));
        decision.results().forEach(result -> feed.accept(result.key().toString(), result.result()));
        ledger.read(decision);
        outcomes.check(committed);
        requests.check(decision, committed.sabotaged());
        inventory.check(committed.now());
        instances.check(decision, cloud);
        decision.actions().forEach(executors::write);
    }

    private void checkAtRest() {
        requests.checkAtRest();
        instances.checkAtRest(cloud);
        Set<String> guarded = ledger.models.keySet().stream()
                .flatMap(this::protectedApplications)
                .collect(Collectors.toSet());
        inventory.checkAtRest(deciderClock(), unit -> guarded.contains(unit.application()));
    }

    private void destroyModels() {
        forEachModel(model -> "'op':'unprotect','applications':" + quoted(Workload.APPLICATIONS.stream())
                + ",'machines':" + quoted(ledger.listedIn(model).map(machine -> machine.id.text())));
        forEachModel(model -> "'op':'destroy-model'");
        pass(2 * HOUR);
        Invariant.A_MODEL_CAN_BE_DESTROYED.check(ledger.models.isEmpty(), "%s is left", ledger.models);
    }

    private static String quoted(Stream<String> names) {
        return names.map(name -> "'" + name + "'").toList().toString();
    }

    private void forEachModel(UnaryOperator<String> fields) {
        ledger.models.keySet().forEach(model -> submit(workload.request(model, fields.apply(model))));
    }

    /** An application's settings are not published, so this alone is read from the decider's state. */
    private Stream<String> protectedApplications(String model) {
        ModelView view = ledger.models.get(model);
        return new Workspace(partition.settings(), partition, deciderClock(), run -> {})
                .inventory(new ModelRef(view.name(), view.uuid(), view.provider()))
                .applications()
                .all()
                .filter(Application::protect)
                .map(Application::name);
    }

    private long deciderClock() {
        return world.now() - setBack + deciderSkew;
    }
}
