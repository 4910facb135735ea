package dev.berth.gateway.submit;

import dev.berth.gateway.gather.Problems;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.view.Change;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.result.Result.Resubmitted;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One caller's interest in one request. It holds a place among {@link Watches} until it is closed. */
public final class Watch implements AutoCloseable {
    private static final long UNKNOWN = -1;

    /** A submission that Kafka holds, and the summary to show until a decider answers it. */
    record Submission(String nonce, Summary accepted) {}

    private final Watches watches;
    private final RequestName name;
    private final @Nullable Submission submission;
    private long runNumber = UNKNOWN;
    private @Nullable RequestChanged run;
    private byte @Nullable [] finalSummary;
    private boolean replayed;
    private boolean reused;
    private boolean abandoned;
    private long news;
    private Runnable onChange = () -> {};

    /** Follows the run that the submission leads to, or without one, the next run with that name. */
    Watch(Watches watches, RequestName name, @Nullable Submission submission) {
        this.watches = watches;
        this.name = name;
        this.submission = submission;
    }

    public RequestName name() {
        return name;
    }

    /** Whether there is a summary to show. */
    public boolean isKnown() {
        return run != null || submission != null;
    }

    public boolean isJudged() {
        return run != null || reused;
    }

    public boolean isOver() {
        return reused || (run != null && run.state().isFinal());
    }

    /** Whether it will hear nothing more, because it is closed or the gateway is stopping. */
    public boolean isAbandoned() {
        return abandoned;
    }

    public Optional<RequestChanged> run() {
        return Optional.ofNullable(run);
    }

    /** Why the submission was turned away, where that is not for a summary to say. */
    public Optional<Problem> problem() {
        if (reused) {
            return Optional.of(Problems.idReused(name));
        }
        return run().filter(each -> each.state() == RequestState.REJECTED).stream()
                .flatMap(each -> each.errors().stream())
                .filter(error -> error.code() == ErrorCode.OVERLOADED)
                .map(error -> Problems.of(error, name))
                .findFirst();
    }

    public byte[] summaryJson() {
        return finalSummary != null ? finalSummary : Json.write(summary());
    }

    public Summary summary() {
        RequestChanged shown =
                reused ? watches.runs().find(name.model(), runNumber).orElse(null) : run;
        if (shown != null) {
            return watches.runs().summary(shown, replayed);
        }
        if (submission == null) {
            throw Fault.of(ErrorCode.REQUEST_NOT_FOUND, "request " + name.id() + " not found in model " + name.model())
                    .withHint("if it was accepted, no worker has read it yet; see the others with: berth requests -m "
                            + name.model())
                    .refusal();
        }
        return submission.accepted();
    }

    /** Completes when the condition holds, the time is up or the watch is abandoned. One wait at a time. */
    public Future<Watch> until(Predicate<Watch> condition, long millis) {
        if (abandoned || millis <= 0 || condition.test(this)) {
            return Future.succeededFuture(this);
        }
        Promise<Watch> done = Promise.promise();
        long timer = watches.vertx().setTimer(millis, fired -> done.tryComplete(this));
        onChange = () -> {
            if (!done.future().isComplete() && (abandoned || condition.test(this))) {
                watches.vertx().cancelTimer(timer);
                done.complete(this);
            }
        };
        return done.future();
    }

    /** Counts up with each piece of news about the run or its items. */
    public long news() {
        return news;
    }

    @Override
    public void close() {
        watches.remove(this);
        abandon();
    }

    void abandon() {
        abandoned = true;
        onChange.run();
    }

    void follow(RequestChanged known) {
        runNumber = known.run();
        run = known;
    }

    void hear(Change change) {
        if (runNumber == UNKNOWN && isFor(change)) {
            runNumber = change.run();
            if (change.result() instanceof Resubmitted verdict) {
                reused = !verdict.sameContent();
                replayed = verdict.sameContent();
                run = reused
                        ? null
                        : watches.runs().find(name.model(), runNumber).orElse(null);
            }
        }
        if (change.run() == runNumber) {
            // A run that was read from the view can be ahead of the news that is still on its way here.
            if (change.result() instanceof RequestChanged later && !isOver()) {
                run = later;
                finalSummary = replayed ? null : change.summary();
            }
            news++;
            onChange.run();
        }
    }

    private boolean isFor(Change change) {
        return submission == null
                ? change.result() instanceof RequestChanged
                : submission.nonce().equals(change.nonce());
    }
}
