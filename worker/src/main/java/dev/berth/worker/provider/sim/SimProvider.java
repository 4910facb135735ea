package dev.berth.worker.provider.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Provider;
import java.time.Clock;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps one bit per instance, in memory. A restart forgets them, which frees the capacity; so a read or an update
 * takes the decider's word that an instance exists.
 */
final class SimProvider implements Provider {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final SimSettings settings;
    private final Clock clock;
    private final Map<String, BitSet> launches = new HashMap<>();
    private int instances;

    SimProvider(SimSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public synchronized List<Answer> create(ModelRef model, List<Order> orders) {
        long now = clock.millis();
        return orders.stream().map(order -> create(model, order, now)).toList();
    }

    @Override
    public List<Answer> update(ModelRef model, List<Order> orders) {
        return orders.stream()
                .<Answer>map(order -> new Answer.Ready(instance(order.target())))
                .toList();
    }

    @Override
    public List<Answer> read(ModelRef model, List<Order> orders) {
        return orders.stream()
                .<Answer>map(order -> new Answer.Seen(instance(order.target()), true, List.of()))
                .toList();
    }

    @Override
    public synchronized List<Answer> delete(ModelRef model, List<Target> targets) {
        for (Target target : present(model, targets)) {
            launches.computeIfPresent(target.token().launchText(model), (launch, members) -> {
                members.clear(target.token().index());
                return members.isEmpty() ? null : members;
            });
            instances--;
        }
        return Collections.nCopies(targets.size(), new Answer.Gone());
    }

    @Override
    public synchronized List<Target> present(ModelRef model, List<Target> targets) {
        return targets.stream().filter(target -> exists(model, target.token())).toList();
    }

    @Override
    public ProviderFacts survey() {
        return new ProviderFacts(Set.of(), Set.copyOf(settings.zones()));
    }

    @Override
    public void close() {}

    private Answer create(ModelRef model, Order order, long now) {
        Target target = order.target();
        if (!exists(model, target.token())) {
            if (isDoomed(model, target.token())) {
                return new Answer.Failed(Fault.of(ErrorCode.PROVIDER_REFUSED, "simulated failure of " + target.name()));
            }
            Integer capacity = settings.capacity();
            if (capacity != null && instances >= capacity) {
                return new Answer.Failed(Fault.of(
                        ErrorCode.OUT_OF_CAPACITY, "out of capacity: sim has room for " + capacity + " instances"));
            }
            launches.computeIfAbsent(target.token().launchText(model), launch -> new BitSet())
                    .set(target.token().index());
            instances++;
        }
        long latency = requireNonNullElse(settings.latency(), Duration.ZERO).toMillis();
        long wait = Math.min(Math.min(order.since() - now, 0) + latency, LONGEST_WAIT.toMillis());
        return wait > 0
                ? new Answer.InProgress(Duration.ofMillis(wait), "the simulated latency")
                : new Answer.Ready(instance(target));
    }

    private boolean exists(ModelRef model, Token token) {
        BitSet members = launches.get(token.launchText(model));
        return members != null && members.get(token.index());
    }

    /** Decided by the token, so that a repeated call gets the same answer. */
    private boolean isDoomed(ModelRef model, Token token) {
        return settings.failRate() > 0
                && Integer.toUnsignedLong(Hashing.murmur3_32_fixed()
                                .hashString(token.text(model), UTF_8)
                                .asInt())
                        < settings.failRate() * 0x1p32;
    }

    private static Instance instance(Target target) {
        String address = "192.0.2." + (1 + Math.floorMod(target.machine().text().hashCode() - '0', 254));
        return Instance.of(requireNonNullElse(target.imported(), target.name()), List.of(address));
    }
}
