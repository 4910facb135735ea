package dev.berth.worker.decider;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.SpecDiff;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Order;

/** A provider whose records a test can read, and whose answers it can bend. */
public final class FakeCloud implements Provider {
    /** An instance as the provider knows it. */
    public static final class Server {
        public final Target target;
        MachineSpec spec;
        public boolean running = true;

        Server(Target target, MachineSpec spec) {
            this.target = target;
            this.spec = spec;
        }
    }

    /** By token, or by id for those that Berth did not make. */
    public final Map<String, Server> servers = new LinkedHashMap<>();

    final List<String> calls = new ArrayList<>();
    /** Answers a create in its place, if it returns anything. */
    Function<Order, Answer> beforeCreate = order -> null;
    /** Replaces the answer to a create that has taken effect, if it returns anything. */
    Function<Order, Answer> afterCreate = order -> null;

    Function<Order, Answer> beforeUpdate = order -> null;
    Function<Target, Answer> beforeDelete = target -> null;
    ProviderFacts facts = new ProviderFacts(Set.of(), Set.of());
    public int capacity = Integer.MAX_VALUE;

    public static Answer failure(ErrorCode code, String message) {
        return new Answer.Failed(Fault.of(code, message));
    }

    public static String key(ModelRef model, Target target) {
        return requireNonNullElse(target.imported(), target.token().text(model));
    }

    /** Adds an instance that Berth did not make. */
    public void makeByHand(String id) {
        Target target = new Target(new MachineId(id), new Token(-1, 0, 1), id, List.of(), null, List.of(), id);
        servers.put(id, new Server(target, MachineSpec.of(Base.DEFAULT)));
    }

    List<String> machines() {
        return servers.values().stream()
                .map(server -> server.target.machine().text())
                .toList();
    }

    Server server(String machine) {
        return servers.values().stream()
                .filter(server -> server.target.machine().text().equals(machine))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public List<Answer> create(ModelRef model, List<Order> orders) {
        return orders.stream().map(order -> create(model, order)).toList();
    }

    private Answer create(ModelRef model, Order order) {
        calls.add("create " + order.target().machine());
        Answer instead = beforeCreate.apply(order);
        if (instead != null) {
            return instead;
        }
        String key = key(model, order.target());
        if (!servers.containsKey(key) && servers.size() >= capacity) {
            return failure(ErrorCode.OUT_OF_CAPACITY, "no room");
        }
        servers.putIfAbsent(key, new Server(order.target(), order.spec()));
        return requireNonNullElse(afterCreate.apply(order), new Answer.Ready(instance(order.target())));
    }

    @Override
    public List<Answer> update(ModelRef model, List<Order> orders) {
        return orders.stream().map(order -> update(model, order)).toList();
    }

    private Answer update(ModelRef model, Order order) {
        calls.add("update " + order.target().machine());
        Answer instead = beforeUpdate.apply(order);
        Server server = servers.get(key(model, order.target()));
        if (instead != null || server == null) {
            return requireNonNullElse(instead, new Answer.Gone());
        }
        server.spec = order.spec();
        server.running = true;
        return new Answer.Ready(instance(order.target()));
    }

    @Override
    public List<Answer> read(ModelRef model, List<Order> orders) {
        return orders.stream()
                .<Answer>map(order -> {
                    calls.add("read " + order.target().machine());
                    Server server = servers.get(key(model, order.target()));
                    return server == null
                            ? new Answer.Gone()
                            : new Answer.Seen(
                                    instance(order.target()),
                                    server.running,
                                    SpecDiff.between(server.spec, order.spec()).stream()
                                            .filter(field -> field.startsWith("constraints."))
                                            .toList());
                })
                .toList();
    }

    @Override
    public List<Answer> delete(ModelRef model, List<Target> targets) {
        return targets.stream().map(target -> delete(model, target)).toList();
    }

    private Answer delete(ModelRef model, Target target) {
        calls.add("delete " + target.machine());
        Answer instead = beforeDelete.apply(target);
        if (instead == null && servers.remove(key(model, target)) != null) {
            servers.values()
                    .removeIf(server -> server.target.hosts().stream()
                            .anyMatch(host ->
                                    host.instanceId().equals(instance(target).id())));
        }
        return requireNonNullElse(instead, new Answer.Gone());
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) {
        return targets.stream()
                .filter(target -> servers.containsKey(key(model, target)))
                .toList();
    }

    @Override
    public ProviderFacts survey() {
        calls.add("survey");
        return facts;
    }

    @Override
    public void close() {}

    private static Instance instance(Target target) {
        return Instance.of(requireNonNullElse(target.imported(), target.name()), List.of("192.0.2.1"));
    }
}
