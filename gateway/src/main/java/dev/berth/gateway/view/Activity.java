package dev.berth.gateway.view;

import dev.berth.gateway.store.Batch;
import dev.berth.gateway.store.Key;
import dev.berth.gateway.store.Snapshot;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.text.Spelling;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a model's requests came to, by the minute in which they ended. */
public final class Activity {
    /** How far back to look, in periods that suit a small chart. */
    public enum Span {
        HOUR(1, 60),
        DAY(30, 48),
        WEEK(180, 56);

        private final int minutesPerPeriod;
        private final int periods;

        Span(int minutesPerPeriod, int periods) {
            this.minutesPerPeriod = minutesPerPeriod;
            this.periods = periods;
        }

        @Override
        public String toString() {
            return Spelling.kebab(this);
        }
    }

    /** The requests that ended from {@code start} until the next period, and their items. */
    public record Period(Instant start, long requests, long succeeded, long failed) {}

    /** One stored minute. */
    private record Totals(long requests, long succeeded, long failed) {
        static final Totals NONE = new Totals(0, 0, 0);

        static Totals read(byte @Nullable [] stored) {
            if (stored == null) {
                return NONE;
            }
            ByteBuffer in = ByteBuffer.wrap(stored);
            return new Totals(in.getLong(), in.getLong(), in.getLong());
        }

        byte[] toBytes() {
            return ByteBuffer.allocate(3 * Long.BYTES)
                    .putLong(requests)
                    .putLong(succeeded)
                    .putLong(failed)
                    .array();
        }

        Period from(long minute) {
            return new Period(Instant.EPOCH.plus(Duration.ofMinutes(minute)), requests, succeeded, failed);
        }

        Totals plus(Totals other) {
            return new Totals(requests + other.requests, succeeded + other.succeeded, failed + other.failed);
        }
    }

    private Activity() {}

    /** Counts a run once it has ended, or with a weight of -1, takes it out again. */
    static void count(Batch batch, RequestChanged run, int succeeded, int weight) {
        if (run.endedAt() == null || run.dryRun() || run.state() == RequestState.REJECTED) {
            return;
        }
        long failed = Math.max(0, run.total() - succeeded);
        Key key = Layout.activity(run.model()).number(minute(run.endedAt()));
        Totals totals =
                Totals.read(batch.get(key)).plus(new Totals(weight, (long) weight * succeeded, weight * failed));
        if (totals.requests() <= 0) {
            batch.delete(key);
        } else {
            batch.put(key, totals.toBytes());
        }
    }

    /** The models' sum for every period, oldest first. The last is the one that holds {@code now}. */
    static List<Period> read(Snapshot snapshot, List<String> models, Span span, Instant now) {
        long first = (minute(now) / span.minutesPerPeriod + 1 - span.periods) * span.minutesPerPeriod;
        List<Totals> sums = new ArrayList<>(Collections.nCopies(span.periods, Totals.NONE));
        for (String model : models) {
            snapshot.scan(Layout.activity(model), Key.EMPTY.number(first), (minute, stored) -> {
                // A worker's clock may be ahead of this one.
                int period = (int) Math.min((minute.firstNumber() - first) / span.minutesPerPeriod, span.periods - 1);
                sums.set(period, sums.get(period).plus(Totals.read(stored)));
                return true;
            });
        }
        return IntStream.range(0, span.periods)
                .mapToObj(period -> sums.get(period).from(first + (long) period * span.minutesPerPeriod))
                .toList();
    }

    private static long minute(Instant time) {
        return time.getEpochSecond() / 60;
    }
}
