package dev.berth.gateway.submit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.view.Change;
import dev.berth.gateway.view.Runs;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.RequestState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everyone who waits on a request at this gateway, up to a bound. */
public final class Watches {
    public static final int MAX = 16_000;

    /** Accepted here and not yet read by a decider. More would only lengthen the queue in Kafka. */
    public static final int MAX_UNJUDGED = 20_000;

    private final Vertx vertx;
    private final Runs runs;
    private final SetMultimap<RequestName, Watch> byName =
            MultimapBuilder.hashKeys().hashSetValues(1).build();
    // So that the Location of a 202 can be read before a decider has got to the request.
    private final Cache<RequestName, Watch.Submission> unjudged = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            // Those still on their way to Kafka when the bound is reached come on top of it.
            .maximumSize(MAX_UNJUDGED + MAX)
            .expireAfterWrite(Duration.ofDays(1))
            .build();
    private boolean decidersSilent;

    public Watches(Vertx vertx, Runs runs, MeterRegistry metrics) {
        this.vertx = vertx;
        this.runs = runs;
        Gauge.builder("berth.gateway.waiting", byName::size)
                .description("Submissions and reads that wait on a request at this gateway")
                .register(metrics);
        Gauge.builder("berth.gateway.unjudged", unjudged::size)
                .description("Requests that this gateway has accepted and no worker has read yet")
                .register(metrics);
    }

    /** Watches what the name stands for now. */
    public Watch watch(RequestName name) {
        Optional<RequestChanged> run = runs.current(name);
        Watch.Submission submission = unjudged.getIfPresent(name);
        // A rejection or dry run has left its id free, so a later submission is what the name stands for.
        boolean superseded = submission != null
                && run.filter(each -> submission.nonce().equals(each.nonce())
                                || !(each.dryRun() || each.state() == RequestState.REJECTED))
                        .isEmpty();
        Watch watch = open(name, superseded ? submission : null);
        if (!superseded) {
            run.ifPresent(watch::follow);
        }
        return watch;
    }

    public int size() {
        return byName.size();
    }

    /** Refuses new work while the deciders are far behind what this gateway has accepted. */
    public void checkBacklog() {
        if (unjudged.size() >= MAX_UNJUDGED) {
            unjudged.cleanUp();
            throw Fault.of(
                            ErrorCode.OVERLOADED,
                            "this gateway is at its bound of " + MAX_UNJUDGED + " requests that no worker has read yet")
                    .withHint("send it again shortly; if this lasts, check that workers are running")
                    .refusal();
        }
    }

    public void tell(List<Change> changes) {
        decidersSilent = false;
        for (Change change : changes) {
            Watch.Submission submission = unjudged.getIfPresent(change.name());
            if (submission != null && submission.nonce().equals(change.nonce())) {
                unjudged.invalidate(change.name());
            }
            if (byName.containsKey(change.name())) {
                List.copyOf(byName.get(change.name())).forEach(watch -> watch.hear(change));
            }
        }
    }

    /** Ends every wait, so that each caller gets its summary so far. */
    public void abandonAll() {
        List.copyOf(byName.values()).forEach(Watch::abandon);
    }

    Watch open(RequestName name, Watch.@Nullable Submission submission) {
        if (byName.size() >= MAX) {
            throw new Refusal(ErrorCode.OVERLOADED, "this gateway is at its bound of " + MAX + " waiting requests");
        }
        Watch watch = new Watch(this, name, submission);
        byName.put(name, watch);
        return watch;
    }

    void remove(Watch watch) {
        byName.remove(watch.name(), watch);
    }

    void rememberUnjudged(RequestName name, Watch.Submission submission) {
        unjudged.put(name, submission);
    }

    /** Whether a wait for a verdict has run out, with no news from any decider since. */
    boolean areDecidersSilent() {
        return decidersSilent;
    }

    void noteSilence() {
        decidersSilent = true;
    }

    Vertx vertx() {
        return vertx;
    }

    Runs runs() {
        return runs;
    }
}
