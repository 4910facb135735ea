package dev.berth.worker.provider.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Provider;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.AvailabilityZone;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;
import software.amazon.awssdk.services.ec2.model.Tag;

/** Each call takes one listing for all its machines, and then makes the changes that the listing shows are needed. */
final class Ec2Provider implements Provider {
    private static final Answer GONE = new Answer.Gone();
    private static final Answer TERMINATING = new Answer.InProgress(Duration.ofSeconds(2), "the instance to terminate");
    private static final String LISTED = "EC2 to list the instance";
    private static final long SHORTEST_POLL_MILLIS = 500;
    private static final long LONGEST_POLL_MILLIS = 5000;

    private final Ec2Client ec2;
    private final InstanceTypes types;
    private final Clock clock;
    private final Launches launches;

    Ec2Provider(Ec2Client ec2, InstanceTypes types, Clock clock) {
        this.ec2 = ec2;
        this.types = types;
        this.clock = clock;
        this.launches = new Launches(ec2, clock);
    }

    static Provider connect(Ec2Settings settings) {
        Ec2Client ec2 =
                Ec2Clients.open(settings, DefaultCredentialsProvider.builder().build());
        return new Ec2Provider(ec2, settings.types(), Clock.systemUTC());
    }

    @Override
    public List<Answer> create(ModelRef model, List<Order> orders) {
        Listing listing = list(model, targets(orders));
        CallBudget budget = new CallBudget(clock);
        Map<Token, Answer> notMade = new HashMap<>();
        orders.stream()
                .filter(order -> order.target().imported() == null
                        && listing.all(order.target()).isEmpty())
                .collect(Collectors.groupingBy(
                        order -> order.target().token().launch(), TreeMap::new, Collectors.toList()))
                .values()
                .forEach(members -> notMade.putAll(launches.launch(model, members, listing, budget)));
        return orders.stream()
                .map(order -> listing.live(order.target())
                        .map(instance -> bringUp(model, order, instance, budget))
                        .orElseGet(() -> notMade.getOrDefault(order.target().token(), notLive(order, listing))))
                .toList();
    }

    @Override
    public List<Answer> update(ModelRef model, List<Order> orders) {
        CallBudget budget = new CallBudget(clock);
        return eachLive(
                model,
                orders,
                (order, instance) -> resized(order, instance).isEmpty()
                        ? bringUp(model, order, instance, budget)
                        : new Answer.Failed(
                                Fault.of(
                                                ErrorCode.UNSUPPORTED,
                                                instance.id() + " is a " + instance.type()
                                                        + ", which does not meet its constraints")
                                        .withHint(
                                                "Berth does not stop an instance to resize it: change its type, or replace it")));
    }

    @Override
    public List<Answer> read(ModelRef model, List<Order> orders) {
        return eachLive(
                model,
                orders,
                (order, instance) -> new Answer.Seen(
                        instance.describe(types),
                        instance.state() == InstanceStateName.RUNNING,
                        resized(order, instance)));
    }

    /** Volumes need no request of their own: the launch marked each of them to go with its instance. */
    @Override
    public List<Answer> delete(ModelRef model, List<Target> targets) {
        Listing listing = list(model, targets);
        Map<Target, Answer> notTerminated = new HashMap<>();
        terminate(
                targets.stream()
                        .filter(target -> listing.live(target).isPresent())
                        .toList(),
                listing,
                new CallBudget(clock),
                notTerminated);
        return targets.stream()
                .map(target -> notTerminated.getOrDefault(
                        target, listing.remains(target) || isHidden(model, target, listing) ? TERMINATING : GONE))
                .toList();
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) {
        Listing listing = list(model, targets);
        return targets.stream()
                .filter(target -> listing.remains(target) || isHidden(model, target, listing))
                .toList();
    }

    @Override
    public ProviderFacts survey() {
        return new ProviderFacts(
                Arrays.stream(EbsPool.values()).map(EbsPool::toString).collect(Collectors.toSet()),
                classified(ec2::describeAvailabilityZones).availabilityZones().stream()
                        .map(AvailabilityZone::zoneName)
                        .collect(Collectors.toSet()));
    }

    @Override
    public String console(String instanceId) {
        String output = classified(() -> consoleOutput(instanceId));
        return output == null ? "" : new String(Base64.getMimeDecoder().decode(output), UTF_8);
    }

    @Override
    public void close() {
        ec2.close();
    }

    /** Only Nitro instances give their latest output. The others have a copy that EC2 posts some minutes after boot. */
    private @Nullable String consoleOutput(String instanceId) {
        try {
            return ec2.getConsoleOutput(
                            request -> request.instanceId(instanceId).latest(true))
                    .output();
        } catch (SdkException e) {
            if (!Ec2Errors.code(e).equals("UnsupportedOperation")) {
                throw e;
            }
            return ec2.getConsoleOutput(request -> request.instanceId(instanceId))
                    .output();
        }
    }

    private List<Answer> eachLive(ModelRef model, List<Order> orders, BiFunction<Order, Ec2Instance, Answer> answer) {
        Listing listing = list(model, targets(orders));
        return orders.stream()
                .map(order -> listing.live(order.target())
                        .map(instance -> answer.apply(order, instance))
                        .orElseGet(() -> isHidden(model, order.target(), listing)
                                ? new Answer.Failed(Fault.of(
                                        ErrorCode.PROVIDER_UNAVAILABLE, "EC2 does not list the new instance yet"))
                                : GONE))
                .toList();
    }

    private Answer notLive(Order order, Listing listing) {
        List<Ec2Instance> ended = listing.all(order.target());
        String imported = order.target().imported();
        if (!ended.isEmpty()) {
            return new Answer.Failed(ended.get(0).whyItEnded());
        }
        return imported == null
                ? waitFor(LISTED, order)
                : new Answer.Failed(Fault.of(ErrorCode.PROVIDER_REFUSED, "instance " + imported + " not found"));
    }

    private Answer bringUp(ModelRef model, Order order, Ec2Instance instance, CallBudget budget) {
        if (instance.state() != InstanceStateName.RUNNING) {
            Optional<Answer> obstacle = instance.state() == InstanceStateName.STOPPED
                    ? budget.attempt(() -> ec2.startInstances(request -> request.instanceIds(instance.id())))
                    : Optional.empty();
            return obstacle.orElse(waitFor("the instance to start", order));
        }
        if (instance.addresses().isEmpty()) {
            return waitFor("an address", order);
        }
        Map<String, String> current = instance.tags();
        Map<String, String> wanted = Tags.ofMachine(model, order.target(), order.spec());
        List<String> dropped = Tags.dropped(current, wanted);
        Optional<Answer> obstacle = dropped.isEmpty() && current.entrySet().containsAll(wanted.entrySet())
                ? Optional.empty()
                : budget.attempt(() -> retag(instance, dropped, wanted));
        return obstacle.orElse(new Answer.Ready(instance.describe(types)));
    }

    /** Removal comes first, while the instance still lists which tags are labels. */
    private void retag(Ec2Instance instance, List<String> dropped, Map<String, String> wanted) {
        if (!dropped.isEmpty()) {
            ec2.deleteTags(request -> request.resources(instance.resources())
                    .tags(dropped.stream()
                            .map(key -> Tag.builder().key(key).build())
                            .toList()));
        }
        if (!wanted.isEmpty()) {
            ec2.createTags(request -> request.resources(instance.resources()).tags(LaunchRequests.tags(wanted)));
        }
    }

    /** One protected instance fails a whole request, so a refused request is halved until that one stands alone. */
    private void terminate(
            List<Target> targets, Listing listing, CallBudget budget, Map<Target, Answer> notTerminated) {
        if (targets.isEmpty()) {
            return;
        }
        List<String> ids = targets.stream()
                .flatMap(target -> listing.all(target).stream())
                .map(Ec2Instance::id)
                .distinct()
                .toList();
        budget.attempt(() -> ec2.terminateInstances(request -> request.instanceIds(ids)))
                .ifPresent(obstacle -> {
                    if (targets.size() > 1 && obstacle instanceof Answer.Failed failed && !failed.isTransient()) {
                        Lists.partition(targets, (targets.size() + 1) / 2)
                                .forEach(half -> terminate(half, listing, budget, notTerminated));
                    } else {
                        targets.forEach(target -> notTerminated.put(target, obstacle));
                    }
                });
    }

    private List<String> resized(Order order, Ec2Instance instance) {
        return types.unmet(instance.type(), order.spec().constraints()).stream()
                .map(key -> "constraints." + key)
                .toList();
    }

    /** Terminated instances stay listed for about an hour, so one that was made lately and is missing is too new. */
    private boolean isHidden(ModelRef model, Target target, Listing listing) {
        return listing.all(target).isEmpty() && launches.madeLately(model, target);
    }

    /** Polls less often as the wait grows, so that it adds at most a quarter to a boot of a few seconds or more. */
    private Answer waitFor(String what, Order order) {
        long pause =
                Longs.constrainToRange((clock.millis() - order.since()) / 4, SHORTEST_POLL_MILLIS, LONGEST_POLL_MILLIS);
        return new Answer.InProgress(Duration.ofMillis(pause), what);
    }

    private Listing list(ModelRef model, List<Target> targets) {
        return classified(() -> Listing.take(ec2, model, targets));
    }

    private static List<Target> targets(List<Order> orders) {
        return Lists.transform(orders, Order::target);
    }

    private static <T> T classified(Supplier<T> request) {
        try {
            return request.get();
        } catch (SdkException e) {
            throw Ec2Errors.fault(e).refusal();
        }
    }
}
