package dev.berth.gateway.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import dev.berth.gateway.WebhookSettings;
import dev.berth.gateway.kafka.Trace;
import dev.berth.schemas.text.Json;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * One summary for one receiver.
 *
 * @param id the same for every attempt, and for a summary that was published twice
 */
record Delivery(String id, String body, Map<String, String> trace, Instant publishedAt) {
    static final Duration GIVE_UP_AFTER = Duration.ofDays(3);

    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Heading(
            @Nullable String model,
            @Nullable String id,
            @Nullable String state,
            @Nullable String acceptedAt,
            boolean replayed) {}

    /** Nothing for answers to resubmissions, which tell of nothing new, or for models that are not the receiver's. */
    static Optional<Delivery> of(ConsumerRecord<byte[], byte[]> record, WebhookSettings webhook) {
        return heading(record.value())
                .filter(heading -> heading.state() != null && !heading.replayed())
                .filter(heading ->
                        webhook.models() == null || webhook.models().contains(Objects.toString(heading.model(), "")))
                .map(heading -> new Delivery(
                        "msg_"
                                + Hashing.sha256()
                                        .hashBytes(Json.write(heading))
                                        .toString()
                                        .substring(0, 32),
                        new String(record.value(), UTF_8),
                        Trace.read(name -> text(record.headers().lastHeader(name))),
                        Instant.ofEpochMilli(record.timestamp())));
    }

    /** A quarter of its age, so the back-off is exponential and carries on where it was after a restart. */
    Duration pause(Instant now) {
        Duration pause = Duration.between(publishedAt, now).dividedBy(4);
        return Comparators.min(Comparators.max(pause, SHORTEST_PAUSE), LONGEST_PAUSE);
    }

    boolean isTooOld(Instant now) {
        return publishedAt.plus(GIVE_UP_AFTER).isBefore(now);
    }

    private static Optional<Heading> heading(byte @Nullable [] json) {
        try {
            return Optional.ofNullable(json).map(bytes -> Json.read(bytes, Heading.class));
        } catch (UncheckedIOException notASummary) {
            return Optional.empty();
        }
    }

    private static @Nullable String text(@Nullable Header header) {
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }
}
