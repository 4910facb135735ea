package dev.berth.cli.simulator;

import static dev.berth.cli.simulator.World.MINUTE;
import static dev.berth.cli.simulator.World.SECOND;

import dev.berth.cli.simulator.World.Mishap;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.decider.FakeCloud;
import dev.berth.worker.decider.RandomBundle;
import dev.berth.worker.provider.Provider;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Order;

/** A provider that keeps its word on tokens, and on nothing else. */
final class UnreliableCloud implements Provider {
    /** Hears of each change to the provider's own records. */
    interface Witness {
        void created(ModelRef model, Target target);

        void deleting(String key, boolean withItsHost);
    }

    private static final Answer THROTTLED = FakeCloud.failure(ErrorCode.PROVIDER_UNAVAILABLE, "slow down");
    private static final Answer NO_REPLY = FakeCloud.failure(ErrorCode.PROVIDER_UNAVAILABLE, "no reply in time");
    private static final Answer REFUSED = FakeCloud.failure(ErrorCode.PROVIDER_REFUSED, "refused");
    private static final Answer NO_HOST = FakeCloud.failure(ErrorCode.MACHINE_UNAVAILABLE, "its host is gone");
    private static final Answer GONE = new Answer.Gone();

    /** Whether the call being made has come too late for Berth to answer for the rest of its launch. */
    boolean overdue;

    private final FakeCloud records = new FakeCloud();
    private final World world;
    private final Witness witness;
    private final boolean makesWholeLaunches;
    private final Map<String, Map<Integer, Order>> launches = new HashMap<>();
    private final Set<String> launched = new HashSet<>();
    private final Map<String, Long> hiddenUntil = new HashMap<>();
    private final Map<String, Long> bootedAt = new HashMap<>();
    private final Set<String> deletedByHand = new HashSet<>();

    UnreliableCloud(World world, Witness witness) {
        this.world = world;
        this.witness = witness;
        makesWholeLaunches = world.oneIn(3);
        records.capacity = world.oneIn(4) ? 8 + world.random.nextInt(12) : Integer.MAX_VALUE;
    }

    Set<String> instances() {
        return records.servers.keySet();
    }

    boolean wasDeletedByHand(String key) {
        return deletedByHand.contains(key);
    }

    void makeByHand(String id) {
        records.makeByHand(id);
    }

    /** Somebody stops or deletes an instance behind Berth's back. */
    void meddle() {
        if (instances().isEmpty()) {
            return;
        }
        String key = RandomBundle.pick(world.random, List.copyOf(instances()));
        world.note("meddled with", key);
        if (world.oneIn(2)) {
            records.servers.get(key).running = false;
        } else {
            List<String> victims = withGuests(key);
            deletedByHand.addAll(victims);
            victims.forEach(records.servers::remove);
        }
    }

    /** Learns who is in each launch. EC2 needs no telling, since it makes the other members from their token alone. */
    void expect(Action action) {
        for (Action.Task task : action.tasks()) {
            if (task.call() instanceof Call.Create create) {
                Token token = create.target().token();
                launches.computeIfAbsent(token.launchText(action.model()), absent -> new TreeMap<>())
                        .put(
                                token.index(),
                                new Order(create.target(), action.specs().get(create.spec()), 0));
            }
        }
    }

    @Override
    public List<Answer> create(ModelRef model, List<Order> orders) throws IOException {
        return each(orders, order -> create(model, order, !overdue));
    }

    @Override
    public List<Answer> update(ModelRef model, List<Order> orders) throws IOException {
        return each(
                orders,
                order -> isHidden(model, order.target())
                        ? GONE
                        : records.update(model, List.of(order)).get(0));
    }

    @Override
    public List<Answer> read(ModelRef model, List<Order> orders) throws IOException {
        return each(
                orders,
                order -> isHidden(model, order.target()) || world.suffers(Mishap.FALSE_NOT_FOUND)
                        ? GONE
                        : records.read(model, List.of(order)).get(0));
    }

    @Override
    public List<Answer> delete(ModelRef model, List<Target> targets) throws IOException {
        return each(targets, target -> delete(model, target));
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) throws IOException {
        mayLoseReply();
        return records.present(model, targets).stream()
                .filter(target -> !isHidden(model, target))
                .toList();
    }

    @Override
    public ProviderFacts survey() throws IOException {
        mayLoseReply();
        return new ProviderFacts(Set.of("real-fast"), Set.of());
    }

    @Override
    public void close() {}

    private <T> List<Answer> each(List<T> all, Function<T, Answer> effect) throws IOException {
        List<Answer> answers = new ArrayList<>();
        for (T each : all) {
            if (world.suffers(Mishap.THROTTLING)) {
                answers.add(THROTTLED);
            } else if (world.suffers(Mishap.LATE_COMPLETION)) {
                world.completeWithin(MINUTE, () -> {
                    Answer unheard = effect.apply(each);
                    world.note("completed late", unheard);
                });
                answers.add(NO_REPLY);
            } else if (world.suffers(Mishap.REFUSAL)) {
                // It may have done the work all the same.
                world.note("refused", world.oneIn(2) ? effect.apply(each) : "outright");
                answers.add(REFUSED);
            } else {
                answers.add(effect.apply(each));
            }
        }
        mayLoseReply();
        return answers;
    }

    private void mayLoseReply() throws IOException {
        if (world.suffers(Mishap.LOST_REPLY)) {
            throw new IOException("connection reset");
        }
    }

    private Answer create(ModelRef model, Order order, boolean withItsLaunch) {
        Target target = order.target();
        String launch = target.token().launchText(model);
        if (makesWholeLaunches && withItsLaunch && target.hosts().isEmpty() && launched.add(launch)) {
            launches.get(launch).values().forEach(member -> make(model, member));
        }
        Answer answer = make(model, order);
        long wait = Math.max(
                        hiddenUntil.getOrDefault(FakeCloud.key(model, target), 0L),
                        bootedAt.getOrDefault(FakeCloud.key(model, target), 0L))
                - world.now();
        return answer instanceof Answer.Ready && wait > 0
                ? new Answer.InProgress(Duration.ofMillis(Math.min(wait, 30 * SECOND)), "an address")
                : answer;
    }

    private Answer make(ModelRef model, Order order) {
        Target target = order.target();
        if (!target.hosts().stream()
                .allMatch(host -> records.servers.values().stream()
                        .anyMatch(server -> server.target.instanceName().equals(host.instanceId())))) {
            return NO_HOST;
        }
        String key = FakeCloud.key(model, target);
        boolean existed = instances().contains(key);
        Answer answer = records.create(model, List.of(order)).get(0);
        if (!existed && instances().contains(key)) {
            world.note("created", target);
            hiddenUntil.put(key, world.now() + (world.suffers(Mishap.HIDDEN_INSTANCE) ? MINUTE : 0));
            bootedAt.put(key, world.now() + (world.suffers(Mishap.SLOW_BOOT) ? world.upTo(10 * MINUTE) : 0));
            witness.created(model, target);
        }
        return answer;
    }

    private Answer delete(ModelRef model, Target target) {
        String key = FakeCloud.key(model, target);
        if (instances().contains(key) && !isHidden(model, target)) {
            world.note("deleted", target);
            for (String victim : withGuests(key)) {
                witness.deleting(victim, !victim.equals(key));
                records.servers.remove(victim);
            }
        }
        return GONE;
    }

    private List<String> withGuests(String key) {
        String name = records.servers.get(key).target.instanceName();
        return records.servers.entrySet().stream()
                .filter(entry -> entry.getKey().equals(key)
                        || entry.getValue().target.hosts().stream()
                                .anyMatch(host -> host.instanceId().equals(name)))
                .map(Map.Entry::getKey)
                .toList();
    }

    private boolean isHidden(ModelRef model, Target target) {
        return world.now() < hiddenUntil.getOrDefault(FakeCloud.key(model, target), 0L);
    }
}
