package dev.berth.gateway.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.berth.gateway.gather.Problems;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.gather.SummaryRecords;
import dev.berth.gateway.kafka.Clients;
import dev.berth.gateway.kafka.GroupMember;
import dev.berth.gateway.kafka.Trace;
import dev.berth.gateway.view.Change;
import dev.berth.gateway.view.Runs;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.result.Result.Resubmitted;
import dev.berth.schemas.result.ResultKey;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.text.Spelling;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes each final summary at least once. The fleet's gateways share this job as one consumer group. */
public final class SummaryPublisher {
    private static final Logger LOG = LoggerFactory.getLogger(SummaryPublisher.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final int RECENT_BYTES = 16 << 20;
    private static final int RESULT_BYTES = 1024;
    private static final String FOREVER = Integer.toString(Integer.MAX_VALUE);
    private static final byte[] REQUEST_KEY = keyStart(ResultKey.Kind.REQUEST);
    private static final byte[] VERDICT_KEY = keyStart(ResultKey.Kind.VERDICT);

    private final Clients clients;
    private final Follower follower;
    private final Runs runs;
    private final RequestMetrics metrics;
    // The view reads each record just before this does, so its work is rarely done again.
    private final Cache<Change.Source, Change> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(RECENT_BYTES)
            .<Change.Source, Change>weigher(
                    (source, change) -> RESULT_BYTES + (change.summary() == null ? 0 : 2 * change.summary().length))
            .build();

    public SummaryPublisher(Clients clients, Follower follower, Runs runs, MeterRegistry metrics) {
        this.clients = clients;
        this.follower = follower;
        this.runs = runs;
        this.metrics = new RequestMetrics(metrics);
    }

    /** Hears what the view has made of the results, before its progress shows them. */
    public void hear(List<Change> changes) {
        for (Change change : changes) {
            if (change.result() instanceof RequestChanged run
                    && run.errors().isEmpty()
                    && run.notices().isEmpty()) {
                recent.put(change.source(), change);
            }
        }
    }

    /** Runs until interrupted. */
    public void run() throws InterruptedException {
        // A gateway that is rebuilding would hold up the partitions that it took.
        while (!follower.isCaughtUp()) {
            Thread.sleep(20);
        }
        // It lingers until the flush, so that one poll's summaries cost the broker one write.
        KafkaProducer<byte[], byte[]> producer = clients.producer(
                "summaries", Map.of("delivery.timeout.ms", FOREVER, "max.block.ms", FOREVER, "linger.ms", "100"));
        try (GroupMember member =
                new GroupMember(clients, "summarizer", clients.topics().results(), Instant.EPOCH, partition -> {})) {
            while (true) {
                ConsumerRecords<byte[], byte[]> results = member.poll(true, POLL);
                publish(results, producer);
                results.nextOffsets().forEach((partition, next) -> member.done(partition, next.offset()));
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private void publish(ConsumerRecords<byte[], byte[]> results, KafkaProducer<byte[], byte[]> producer)
            throws InterruptedException {
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        for (var partition : results.partitions()) {
            for (ConsumerRecord<byte[], byte[]> record : results.records(partition)) {
                if (record.value() != null && (keyStarts(record, REQUEST_KEY) || keyStarts(record, VERDICT_KEY))) {
                    await(follower.progress().reach(partition, record.offset() + 1));
                    answer(record).map(producer::send).ifPresent(sent::add);
                }
            }
        }
        producer.flush();
        for (Future<RecordMetadata> acknowledged : sent) {
            await(acknowledged);
        }
    }

    private Optional<ProducerRecord<byte[], byte[]>> answer(ConsumerRecord<byte[], byte[]> record) {
        Change heard = recent.asMap().remove(new Change.Source(record.partition(), record.offset()));
        byte[] summary = heard == null ? null : heard.summary();
        Result result;
        try {
            result = heard == null ? Json.read(record.value(), Result.class) : heard.result();
        } catch (UncheckedIOException e) {
            // The view has passed over it too, and said so.
            return Optional.empty();
        }
        if (result instanceof RequestChanged run && run.state().isFinal()) {
            metrics.ended(run);
            RequestLog.ended(run);
            return Optional.of(record(
                    new RequestName(run.model(), run.id()),
                    summary != null ? summary : SummaryRecords.write(runs.summary(run, false)),
                    run.trace()));
        }
        if (!(result instanceof Resubmitted verdict)) {
            return Optional.empty();
        }
        RequestName name = new RequestName(verdict.model(), verdict.id());
        if (!verdict.sameContent()) {
            return Optional.of(record(name, Json.write(Problems.idReused(name)), verdict.trace()));
        }
        // The duplicate of a request that is still running is answered by that request's end.
        return runs.find(verdict.model(), verdict.run())
                .filter(run -> run.state().isFinal())
                .map(run -> record(name, SummaryRecords.write(runs.summary(run, true)), verdict.trace()));
    }

    private ProducerRecord<byte[], byte[]> record(RequestName name, byte[] value, Map<String, String> trace) {
        return new ProducerRecord<>(
                clients.topics().summaries(), null, name.toString().getBytes(UTF_8), value, Trace.headers(trace));
    }

    private static void await(Future<?> future) throws InterruptedException {
        try {
            future.get();
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            if (!(cause instanceof RecordTooLargeException)) {
                throw new KafkaException("cannot publish summaries: " + cause.getMessage(), cause);
            }
            // Trying again, here or on another gateway, would only hold up every later summary.
            LOG.error("Kafka refused a summary as too large; the topic must take records of 1 MB", cause);
        }
    }

    private static boolean keyStarts(ConsumerRecord<byte[], byte[]> record, byte[] start) {
        byte[] key = record.key();
        return key != null && key.length >= start.length && Arrays.equals(key, 0, start.length, start, 0, start.length);
    }

    private static byte[] keyStart(ResultKey.Kind kind) {
        return (Spelling.kebab(kind) + "/").getBytes(UTF_8);
    }
}
