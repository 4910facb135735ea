package dev.berth.gateway.view;

import dev.berth.gateway.store.Batch;
import dev.berth.gateway.store.Store;
import dev.berth.schemas.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Where a view came from.
 *
 * @param currentAt the last time at which it had every record of the topic
 */
public record Origin(int format, String topicId, Instant currentAt) {
    // The topic keeps tombstones for 7 days. A view that missed one would list a machine that is gone, for good.
    private static final Duration MAX_AGE = Duration.ofDays(6);

    public static Origin of(String topicId, Instant now) {
        return new Origin(Layout.FORMAT, topicId, now);
    }

    public static Optional<Origin> read(Store store) {
        return store.read(snapshot -> Optional.ofNullable(snapshot.get(Layout.ORIGIN)))
                .map(json -> Json.read(json, Origin.class));
    }

    public void write(Store store) {
        Batch batch = new Batch(store);
        batch.put(Layout.ORIGIN, Json.write(this));
        batch.commit();
    }

    /** Why the view cannot be carried on from, if it cannot. */
    public Optional<String> flaw(String liveTopicId, Instant now) {
        if (format != Layout.FORMAT) {
            return Optional.of("another release wrote it");
        }
        if (!topicId.equals(liveTopicId)) {
            return Optional.of("it was read from another topic");
        }
        return currentAt.plus(MAX_AGE).isBefore(now)
                ? Optional.of("it is older than the topic's tombstones")
                : Optional.empty();
    }
}
