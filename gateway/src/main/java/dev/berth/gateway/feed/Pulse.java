package dev.berth.gateway.feed;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks Kafka for the end of the results topic every so often, which also tells whether Kafka is there. */
public final class Pulse {
    private static final Logger LOG = LoggerFactory.getLogger(Pulse.class);
    private static final Duration WHEN_UP = Duration.ofSeconds(2);
    private static final Duration WHEN_DOWN = Duration.ofMillis(100);

    /** The topic as it was at one time. A partition without a leader is missing from {@code ends}. */
    record Reading(Instant at, ResultsTopic.Shape shape, Map<TopicPartition, Long> ends) {
        boolean isWhole() {
            return ends.size() == shape.partitions().size();
        }
    }

    private final ResultsTopic topic;
    private volatile @Nullable Reading latest;
    private volatile boolean up = true;

    public Pulse(ResultsTopic topic, MeterRegistry metrics) {
        this.topic = topic;
        Gauge.builder("berth.kafka.up", () -> up ? 1 : 0)
                .description("Whether this gateway can reach Kafka")
                .register(metrics);
    }

    public boolean isUp() {
        return up;
    }

    /** Runs until interrupted. */
    public void run() throws InterruptedException {
        while (true) {
            boolean answered = read().isPresent();
            if (answered != up) {
                LOG.warn(answered ? "Kafka answers again" : "Kafka does not answer; calls get 503 until it does");
                up = answered;
            }
            Thread.sleep((answered ? WHEN_UP : WHEN_DOWN).toMillis());
        }
    }

    Optional<Reading> latest() {
        return Optional.ofNullable(latest);
    }

    /** Waits for a new reading that has every partition. */
    Reading awaitWhole() throws InterruptedException {
        while (true) {
            Optional<Reading> reading = read().filter(Reading::isWhole);
            if (reading.isPresent()) {
                return reading.get();
            }
            Thread.sleep(WHEN_DOWN.toMillis());
        }
    }

    private Optional<Reading> read() throws InterruptedException {
        Instant at = Instant.now();
        Optional<ResultsTopic.Shape> shape = topic.describe();
        if (shape.isEmpty()) {
            return Optional.empty();
        }
        Reading reading = new Reading(at, shape.get(), topic.offsets(shape.get().partitions(), OffsetSpec.latest()));
        latest = reading;
        return Optional.of(reading).filter(each -> !each.ends().isEmpty());
    }
}
