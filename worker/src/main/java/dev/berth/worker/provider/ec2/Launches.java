package dev.berth.worker.provider.ec2;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Provider.Order;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.Ec2Client;
import software.amazon.awssdk.services.ec2.model.Ec2Exception;
import software.amazon.awssdk.services.ec2.model.Instance;

/**
 * Launches the members that are not listed. It remembers how far each recent launch got, which spares EC2 a repeated
 * request at every poll. Forgetting is safe: the requests are then repeated, and their tokens make nothing new.
 */
final class Launches {
    /** How long a new instance is given to appear in listings. */
    static final Duration LISTING_DELAY = Duration.ofMinutes(5);

    /** Throttling is for the whole account, so it holds back every launch, until EC2 has refilled a little. */
    private static final Duration THROTTLED_PAUSE = Duration.ofSeconds(1);

    /** The token has made instances, but EC2 will not say which. */
    private static final Set<String> TOKEN_SPENT =
            Set.of("IdempotentInstanceTerminated", "IdempotentParameterMismatch");

    private static final Fault NEVER_LISTED = Fault.of(
            ErrorCode.PROVIDER_REFUSED,
            "EC2 does not list the instance and will not repeat its launch: it was terminated, or there was no room");

    private final Ec2Client ec2;
    private final Clock clock;
    private final LaunchRequests requests;
    private final LoadingCache<String, Progress> recent = CacheBuilder.newBuilder()
            .expireAfterWrite(LISTING_DELAY.multipliedBy(3))
            .build(CacheLoader.from(() -> new Progress()));

    private volatile Instant pausedUntil = Instant.MIN;

    /** Changed under its own lock, so that calls for members of one launch send one request between them. */
    private static final class Progress {
        /** Members below this have been made, and the next part starts here. */
        volatile int made;
        /** When the next part's token was found to be spent. */
        @Nullable
        Instant spent;
    }

    Launches(Ec2Client ec2, Clock clock) {
        this.ec2 = ec2;
        this.clock = clock;
        this.requests = new LaunchRequests(ec2);
    }

    /** Whether this member is known to have been made lately, whatever the listings say. */
    boolean madeLately(ModelRef model, Target target) {
        Progress progress = recent.getIfPresent(target.token().launchText(model));
        return target.imported() == null && progress != null && target.token().index() < progress.made;
    }

    /** Sends the parts that these members of one launch still need, and answers for those that it could not make. */
    Map<Token, Answer> launch(ModelRef model, List<Order> members, Listing listing, CallBudget budget) {
        Order last = Collections.max(
                members, Comparator.comparingInt(order -> order.target().token().index()));
        Token token = last.target().token();
        String launch = token.launchText(model);
        Progress progress = recent.getUnchecked(launch);
        synchronized (progress) {
            if (listing.lastPart(launch) > progress.made) {
                progress.made = listing.lastPart(launch);
                progress.spent = null;
            }
            while (progress.made <= token.index()) {
                Optional<Answer> obstacle = reasonNotToSend(progress)
                        .or(() -> budget.attempt(() -> sendNextPart(model, token, last.spec(), progress)));
                if (obstacle.isPresent()) {
                    return members.stream()
                            .map(order -> order.target().token())
                            .filter(member -> member.index() >= progress.made)
                            .distinct()
                            .collect(Collectors.toMap(member -> member, member -> obstacle.get()));
                }
            }
            return Map.of();
        }
    }

    private void sendNextPart(ModelRef model, Token token, MachineSpec spec, Progress progress) {
        LaunchPart part = new LaunchPart(token.launchText(model), progress.made);
        List<Instance> granted = List.of();
        try {
            granted =
                    ec2.runInstances(requests.request(model, token, part, spec)).instances();
        } catch (Ec2Exception e) {
            if (Ec2Errors.code(e).equals(Ec2Errors.THROTTLED)) {
                pausedUntil = clock.instant().plus(THROTTLED_PAUSE);
            }
            if (!TOKEN_SPENT.contains(Ec2Errors.code(e))) {
                throw e;
            }
        }
        // Without this part's size, nobody may start the next: it could make a member a second time.
        granted.stream()
                .mapToInt(Instance::amiLaunchIndex)
                .max()
                .ifPresentOrElse(
                        index -> progress.made = part.first() + index + 1, () -> progress.spent = clock.instant());
    }

    private Optional<Answer> reasonNotToSend(Progress progress) {
        if (progress.spent != null) {
            return Optional.of(whileSpent(progress.spent));
        }
        return clock.instant().isBefore(pausedUntil)
                ? Optional.of(new Answer.InProgress(THROTTLED_PAUSE, "EC2 to take more launches"))
                : Optional.empty();
    }

    private Answer whileSpent(Instant since) {
        return clock.instant().isBefore(since.plus(LISTING_DELAY))
                ? new Answer.InProgress(Duration.ofSeconds(5), "EC2 to list the instance")
                : new Answer.Failed(NEVER_LISTED);
    }
}
