package dev.berth.worker.provider.ec2;

import dev.berth.schemas.error.Refusal;
import dev.berth.worker.action.Answer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * The changes that one call makes. It stops making them when its time is up or EC2 is in trouble, so that a call stays
 * short and does not hammer an account that is being throttled. What it leaves is asked for again.
 */
final class CallBudget {
    private static final Duration LENGTH = Duration.ofSeconds(3);
    private static final Answer NEXT_TURN = new Answer.InProgress(Duration.ofMillis(200), "its turn to call EC2");
    private static final Answer HELD_BACK = new Answer.InProgress(Duration.ofSeconds(2), "EC2 to take more requests");

    private final Clock clock;
    private @Nullable Instant end;
    private boolean troubled;

    CallBudget(Clock clock) {
        this.clock = clock;
    }

    /** Empty if the change was made; otherwise the answer for the machines that needed it. */
    Optional<Answer> attempt(Runnable change) {
        if (troubled) {
            return Optional.of(HELD_BACK);
        }
        if (end == null) {
            end = clock.instant().plus(LENGTH);
        } else if (clock.instant().isAfter(end)) {
            return Optional.of(NEXT_TURN);
        }
        try {
            change.run();
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(new Answer.Failed(refusal.fault()));
        } catch (SdkException e) {
            Answer.Failed failed = new Answer.Failed(Ec2Errors.fault(e));
            troubled = failed.isTransient();
            return Optional.of(failed);
        }
    }
}
