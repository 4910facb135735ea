package dev.berth.gateway.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.berth.gateway.WebhookSettings;
import dev.berth.gateway.kafka.Clients;
import dev.berth.gateway.kafka.GroupMember;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds one receiver from the summaries topic. Each receiver has a consumer group of its own, whose offsets stay
 * below the oldest undelivered summary: so retries outlive a restart, and a dead receiver holds up no other.
 */
public final class Courier {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);
    private static final int CONCURRENCY = 8;
    private static final int MAX_UNDELIVERED = 500;
    private static final int MAX_UNDELIVERED_CHARACTERS = 8 << 20;
    private static final Duration POLL_WHEN_IDLE = Duration.ofSeconds(1);
    private static final Duration POLL_WHEN_BUSY = Duration.ofMillis(100);

    private final WebhookSettings webhook;
    private final Clients clients;
    private final String name;
    private final Instant startedAt = Instant.now();
    private final Meter.MeterProvider<Counter> attempts;
    private final Map<TopicPartition, NavigableMap<Long, Delivery>> undelivered = new ConcurrentHashMap<>();
    private final Map<TopicPartition, Long> read = new HashMap<>();
    private final ScheduledExecutorService senders = Executors.newScheduledThreadPool(
            CONCURRENCY,
            new ThreadFactoryBuilder()
                    .setNameFormat("berth-gateway-webhook-%d")
                    .setDaemon(true)
                    .build());
    private final Receiver receiver;
    private volatile boolean begun;
    private volatile boolean gone;
    private volatile boolean failing;

    public Courier(WebhookSettings webhook, Clients clients, MeterRegistry metrics) {
        this.webhook = webhook;
        this.clients = clients;
        receiver = new Receiver(webhook);
        name = Hashing.sha256()
                .hashString(webhook.url().toString(), UTF_8)
                .toString()
                .substring(0, 12);
        attempts = Counter.builder("berth.webhook.attempts")
                .description("Attempts to deliver a summary, by outcome: delivered, failed, dropped or gone")
                .tag("webhook", name)
                .withRegistry(metrics);
        Gauge.builder("berth.webhook.undelivered", () -> deliveries().count())
                .description("Summaries that this gateway is trying to deliver")
                .tag("webhook", name)
                .register(metrics);
    }

    public String job() {
        return "webhook-" + name;
    }

    /** Whether a summary that is published from now on will be delivered, even if this process stops at once. */
    public boolean hasBegun() {
        return begun;
    }

    /** Runs until interrupted. */
    public void run() {
        try (GroupMember member =
                new GroupMember(clients, job(), clients.topics().summaries(), startedAt, this::forget)) {
            try {
                while (true) {
                    take(member.poll(
                            hasRoom(), begun && deliveries().findAny().isEmpty() ? POLL_WHEN_IDLE : POLL_WHEN_BUSY));
                    report(member);
                    begun = member.hasJoined();
                }
            } finally {
                senders.shutdownNow();
                report(member);
            }
        }
    }

    private void take(ConsumerRecords<byte[], byte[]> records) {
        for (TopicPartition partition : records.partitions()) {
            NavigableMap<Long, Delivery> queue =
                    undelivered.computeIfAbsent(partition, absent -> new ConcurrentSkipListMap<>());
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                long offset = record.offset();
                Delivery.of(record, webhook).ifPresent(delivery -> {
                    queue.put(offset, delivery);
                    senders.execute(() -> attempt(queue, offset));
                });
            }
        }
        records.nextOffsets().forEach((partition, next) -> read.put(partition, next.offset()));
    }

    private void report(GroupMember member) {
        read.forEach((partition, next) -> {
            var oldest = undelivered
                    .getOrDefault(partition, Collections.emptyNavigableMap())
                    .firstEntry();
            member.done(partition, oldest == null ? next : oldest.getKey());
        });
    }

    private void attempt(NavigableMap<Long, Delivery> queue, long offset) {
        Delivery delivery = queue.get(offset);
        if (delivery == null || gone) {
            return;
        }
        String failure;
        try {
            int status = receiver.post(delivery);
            if (status / 100 == 2) {
                queue.remove(offset);
                failing = false;
                count("delivered");
                return;
            }
            if (status == 410) {
                gone = true;
                count("gone");
                LOG.error(
                        "The {} ({}) answered 410 Gone, and gets nothing more until this gateway restarts",
                        webhook,
                        name);
                return;
            }
            failure = "it answered " + status;
        } catch (IOException e) {
            failure = String.valueOf(e.getMessage());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return;
        }
        retryOrDrop(queue, offset, delivery, failure);
    }

    private void retryOrDrop(NavigableMap<Long, Delivery> queue, long offset, Delivery delivery, String failure) {
        Instant now = Instant.now();
        if (delivery.isTooOld(now)) {
            queue.remove(offset);
            count("dropped");
            LOG.error("Giving up on {} for the {} ({}): {}", delivery.id(), webhook, name, failure);
            return;
        }
        count("failed");
        if (!failing) {
            failing = true;
            LOG.warn("The {} ({}) is failing, and will be retried: {}", webhook, name, failure);
        }
        var unused = senders.schedule(
                () -> attempt(queue, offset), delivery.pause(now).toMillis(), TimeUnit.MILLISECONDS);
    }

    private void forget(TopicPartition partition) {
        read.remove(partition);
        Optional.ofNullable(undelivered.remove(partition)).ifPresent(Map::clear);
    }

    private boolean hasRoom() {
        var sizes = deliveries().mapToInt(delivery -> delivery.body().length()).summaryStatistics();
        return !gone && sizes.getCount() < MAX_UNDELIVERED && sizes.getSum() < MAX_UNDELIVERED_CHARACTERS;
    }

    private Stream<Delivery> deliveries() {
        return undelivered.values().stream().flatMap(queue -> queue.values().stream());
    }

    private void count(String outcome) {
        attempts.withTag("outcome", outcome).increment();
    }
}
