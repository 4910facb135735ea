package dev.berth.gateway.http;

import dev.berth.gateway.feed.Follower;
import dev.berth.gateway.feed.Pulse;
import dev.berth.gateway.submit.Submitter;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import io.vertx.core.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Whether the gateway can answer truthfully just now. */
public record Readiness(Follower follower, Pulse pulse, Submitter submitter) {
    public boolean isReady() {
        return pulse.isUp() && follower.isCaughtUp() && submitter.isConnected();
    }

    void check() {
        if (!isReady()) {
            throw new Refusal(
                    ErrorCode.UNAVAILABLE,
                    pulse.isUp() ? "this gateway is still catching up with Kafka" : "this gateway cannot reach Kafka");
        }
    }

    /** Answers with what the reader finds in a fresh view. */
    void read(Call call, @Nullable String model, Supplier<byte[]> reader) {
        call.reply().after(fresh(call, model), fresh -> call.answerOffLoop(reader));
    }

    /** Completes once a read sees the effects of every request that has been reported as finished, by any gateway. */
    Future<?> fresh(Call call, @Nullable String model) {
        check();
        var caughtUp = follower.catchUp(model);
        if (caughtUp.isDone() && !caughtUp.isCompletedExceptionally()) {
            return Future.succeededFuture();
        }
        return Future.fromCompletionStage(caughtUp, call.vertx().getOrCreateContext())
                .recover(failure -> Future.failedFuture(
                        new Refusal(ErrorCode.UNAVAILABLE, "this gateway cannot get the latest results from Kafka")));
    }
}
