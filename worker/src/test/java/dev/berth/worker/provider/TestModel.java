package dev.berth.worker.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Provider.Order;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A model of its own on a provider. It drives calls as the executor would, and removes what it made on closing. */
public final class TestModel implements AutoCloseable {
    private final ModelRef ref = new ModelRef("test", UUID.randomUUID().toString(), "tested");
    private final Provider provider;
    private final Deque<Target> made = new ArrayDeque<>();
    private long launches;

    public TestModel(Provider provider) {
        this.provider = provider;
    }

    public ModelRef ref() {
        return ref;
    }

    public Provider provider() {
        return provider;
    }

    /** The members of one new launch of top-level machines. */
    public List<Order> launch(MachineSpec spec, int size) {
        long launch = launches++;
        return IntStream.range(0, size)
                .mapToObj(index ->
                        order(MachineId.topLevel(made.size()), new Token(launch, index, size), List.of(), spec))
                .toList();
    }

    public Order machine(MachineSpec spec) {
        return launch(spec, 1).get(0);
    }

    public Order container(Order parent, Instance running, ContainerType type, MachineSpec spec) {
        Target host = parent.target();
        List<Host> hosts = new ArrayList<>(host.hosts());
        hosts.add(new Host(host.machine(), running.id(), running.addresses(), host.ssh()));
        return order(host.machine().child(type, made.size()), new Token(launches++, 0, 1), hosts, spec);
    }

    /** Another machine that wants the same name. */
    public Order namesake(Order order) {
        Target first = order.target();
        Target second = new Target(
                first.machine(),
                new Token(launches++, 0, 1),
                first.name(),
                first.hosts(),
                first.ssh(),
                first.pools(),
                null);
        made.push(second);
        return new Order(second, order.spec(), order.since());
    }

    public Answer create(Order order) {
        return settle(() -> provider.create(ref, List.of(order))).get(0);
    }

    public Instance ready(Order order) {
        Answer answer = create(order);
        assertThat(answer).isInstanceOf(Answer.Ready.class);
        return ((Answer.Ready) answer).instance();
    }

    public Fault failure(Order order) {
        Answer answer = create(order);
        assertThat(answer).isInstanceOf(Answer.Failed.class);
        return ((Answer.Failed) answer).fault();
    }

    public Answer update(Order order) {
        return settle(() -> provider.update(ref, List.of(order))).get(0);
    }

    public Answer read(Order order) {
        return settle(() -> provider.read(ref, List.of(order))).get(0);
    }

    public Answer delete(Target target) {
        return settle(() -> provider.delete(ref, List.of(target))).get(0);
    }

    public boolean has(Order order) throws IOException {
        return !provider.present(ref, List.of(order.target())).isEmpty();
    }

    /** Repeats a call until none of its answers is in progress. */
    public static List<Answer> settle(Callable<List<Answer>> call) {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(90))
                .until(() -> answers(call), all -> all.stream().noneMatch(Answer.InProgress.class::isInstance));
    }

    /** Takes the step for each, up to eight at once. */
    public static <T, R> List<R> together(List<T> all, Function<T, R> step) {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        try {
            List<CompletableFuture<R>> steps = all.stream()
                    .map(each -> CompletableFuture.supplyAsync(() -> step.apply(each), threads))
                    .toList();
            return steps.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdown();
        }
    }

    @Override
    public void close() {
        try (provider) {
            made.stream()
                    .collect(Collectors.groupingBy(target -> -target.hosts().size(), TreeMap::new, Collectors.toList()))
                    .values()
                    .forEach(level -> together(level, this::delete));
        }
    }

    private static List<Answer> answers(Callable<List<Answer>> call) throws Exception {
        try {
            return call.call();
        } catch (Refusal refusal) {
            return List.of(new Answer.Failed(refusal.fault()));
        }
    }

    private Order order(MachineId machine, Token token, List<Host> hosts, MachineSpec spec) {
        String name =
                "berth-" + ref.uuid().substring(0, 6) + "-" + machine.text().replace('/', '-');
        List<String> pools = spec.volumes().stream().map(Volume::pool).toList();
        Target target = new Target(machine, token, name, hosts, spec.ssh(), pools, null);
        made.push(target);
        return new Order(target, spec, System.currentTimeMillis());
    }
}
