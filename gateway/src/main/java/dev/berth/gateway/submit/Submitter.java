package dev.berth.gateway.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.gather.Summaries;
import dev.berth.gateway.kafka.Clients;
import dev.berth.gateway.kafka.Trace;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.topic.RequestHeaders;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** Puts requests on the requests topic, and waits for what the deciders make of them. */
public final class Submitter implements AutoCloseable {
    private static final long VERDICT_MILLIS = 3000;
    private static final long VERDICT_MILLIS_WHEN_SILENT = 100;

    /**
     * A request on its way. Whoever has it closes the watch.
     *
     * @param stored completes when Kafka has acknowledged it, and fails with a {@link Refusal} otherwise
     * @param settled completes after that, when it is time to answer the sender
     */
    public record Sent(Watch watch, int bytes, Future<Watch> stored, Future<Watch> settled) {}

    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final Context loop;
    private final Watches watches;
    private final Consumer<Throwable> onFatal;
    private final String noncePrefix =
            UUID.randomUUID().toString().replace("-", "").substring(0, 20) + "-";
    private long submissions;
    private volatile boolean connected;

    public Submitter(Clients clients, Context loop, Watches watches, Consumer<Throwable> onFatal) {
        this.onFatal = onFatal;
        this.loop = loop;
        this.watches = watches;
        topic = clients.topics().requests();
        producer = clients.producer(
                "requests",
                Map.of(
                        // The event loop must never block: not on a full buffer, and not on metadata.
                        "max.block.ms",
                        "0",
                        "metadata.max.idle.ms",
                        Long.toString(Duration.ofDays(36_500).toMillis()),
                        "request.timeout.ms",
                        "4000",
                        "delivery.timeout.ms",
                        "5000",
                        // Requests gather into one batch while the broker flushes the one before.
                        "linger.ms",
                        "0",
                        "max.in.flight.requests.per.connection",
                        "1"));
    }

    /** Waits until the producer knows the topic. For a thread that may block. */
    public void connect() throws InterruptedException {
        while (!connected) {
            try {
                connected = !producer.partitionsFor(topic).isEmpty();
            } catch (TimeoutException notYet) {
                Thread.sleep(10);
            }
        }
    }

    public boolean isConnected() {
        return connected;
    }

    /** Even with no wait, the answer is held briefly for the verdict, so that a reused id is reported. */
    public Sent submit(Request request, String sender, Map<String, String> trace, Duration wait) {
        // A cancel makes less work, not more.
        if (!(request.op() instanceof Op.Cancel)) {
            watches.checkBacklog();
        }
        byte[] json = Requests.write(request);
        long start = System.nanoTime();
        var submission = new Watch.Submission(noncePrefix + submissions++, Summaries.accepted(request, sender));
        Watch watch = watches.open(RequestName.of(request), submission);
        var record = new ProducerRecord<>(topic, null, request.model().getBytes(UTF_8), json, Trace.headers(trace));
        record.headers()
                .add(RequestHeaders.NONCE, submission.nonce().getBytes(UTF_8))
                .add(RequestHeaders.SENDER, sender.getBytes(UTF_8));
        Future<Watch> stored = send(record, watch);
        LongSupplier millisLeft =
                () -> wait.minusNanos(System.nanoTime() - start).toMillis();
        Future<Watch> settled = stored.compose(unused -> awaitVerdict(watch, submission, millisLeft.getAsLong()))
                .compose(unused -> watch.until(Watch::isOver, millisLeft.getAsLong()));
        return new Sent(watch, json.length, stored, settled);
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private Future<Watch> send(ProducerRecord<byte[], byte[]> record, Watch watch) {
        Promise<Watch> stored = Promise.promise();
        try {
            var unused = producer.send(
                    record,
                    (metadata, failure) -> loop.runOnContext(onLoop -> {
                        // A verdict proves that Kafka has it, even if the acknowledgement was lost.
                        if (failure == null || watch.isJudged()) {
                            stored.complete(watch);
                        } else {
                            stored.fail(refusal(failure));
                        }
                    }));
        } catch (KafkaException broken) {
            // What the producer can get over comes to the callback. After this it would refuse every request.
            onFatal.accept(broken);
            stored.fail(refusal(broken));
        }
        return stored.future();
    }

    private Future<Watch> awaitVerdict(Watch watch, Watch.Submission submission, long waitMillis) {
        // One whose caller has gone may have missed its verdict, and would then count as backlog for good.
        if (watch.isJudged() || watch.isAbandoned()) {
            return Future.succeededFuture(watch);
        }
        watches.rememberUnjudged(watch.name(), submission);
        long patience = watches.areDecidersSilent() ? VERDICT_MILLIS_WHEN_SILENT : VERDICT_MILLIS;
        return watch.until(Watch::isJudged, Math.max(waitMillis, patience)).andThen(waited -> {
            if (!watch.isJudged() && !watch.isAbandoned()) {
                watches.noteSilence();
            }
        });
    }

    private static Refusal refusal(Exception failure) {
        if (failure instanceof BufferExhaustedException) {
            return new Refusal(ErrorCode.OVERLOADED, "requests are arriving faster than Kafka takes them");
        }
        return Fault.of(ErrorCode.UNAVAILABLE, "Kafka did not acknowledge the request: " + failure.getMessage())
                .withHint("it may still be carried out; sending it again with the same id is safe")
                .refusal();
    }
}
