package dev.berth.worker.execute;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.schemas.topic.Topics;
import dev.berth.worker.KafkaDefaults;
import dev.berth.worker.WorkerSettings;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Report;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.Throughput;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one provider's actions, runs their calls off the poll thread, and writes the outcomes. */
public final class Executor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Executor.class);
    /** Past this many waiting jobs, or this many bytes of their actions, the rest stay in Kafka. */
    private static final int BACKLOG_JOBS = 20_000;

    private static final int BACKLOG_BYTES = 32 << 20;

    private static final int OUTCOMES_PER_RECORD = 256;
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(2);

    private final String name;
    private final Topics topics;
    private final Provider provider;
    private final Producer<String, byte[]> producer;
    private final ExecutorMeters meters;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Backlog backlog;
    private final Unacknowledged unacknowledged = new Unacknowledged();
    private final HeldOutcomes held = new HeldOutcomes(
            this::report,
            (delay, task) -> CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS)
                    .execute(task));
    private final Thread poller;
    private final List<Thread> callers;
    /** Replaced when the partitions are, since the jobs that are dropped then never finish. */
    private AtomicLong backlogBytes = new AtomicLong();

    private volatile boolean joined;
    private volatile boolean closing;

    /** What executors of one worker share. */
    public record Shared(
            WorkerSettings worker,
            Producer<String, byte[]> producer,
            MeterRegistry meters,
            Consumer<Throwable> onFatal) {}

    public Executor(Shared shared, String name, Provider provider, Throughput throughput) {
        this.name = name;
        this.topics = shared.worker().topics();
        this.provider = provider;
        this.producer = shared.producer();

        Map<String, Object> properties = KafkaDefaults.consumer(shared.worker(), "executor");
        properties.put("group.id", topics.actions(name));
        properties.putIfAbsent("max.poll.records", 256);
        consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        backlog = new Backlog(throughput);
        meters = ExecutorMeters.in(shared.meters(), name, backlog);
        poller = thread("poll", this::poll, shared.onFatal());
        callers = IntStream.range(0, throughput.concurrency())
                .mapToObj(number -> thread("call-" + number, this::call, shared.onFatal()))
                .toList();
    }

    public void start() {
        poller.start();
        callers.forEach(Thread::start);
    }

    /** Whether it has joined its group, as the one at work or as a standby. */
    public boolean ready() {
        return joined;
    }

    /** Calls that are cut short are made again by whoever reads their actions next. */
    @Override
    public void close() {
        closing = true;
        held.release();
        consumer.wakeup();
        callers.forEach(Thread::interrupt);
        Uninterruptibles.joinUninterruptibly(poller, CLOSE_PATIENCE.multipliedBy(3));
        provider.close();
    }

    private void poll() {
        try {
            consumer.subscribe(List.of(topics.actions(name)), new Handover());
            long committedAt = System.nanoTime();
            while (!closing) {
                boolean full = backlog.size() >= BACKLOG_JOBS || backlogBytes.get() >= BACKLOG_BYTES;
                if (full) {
                    consumer.pause(consumer.assignment());
                } else {
                    consumer.resume(consumer.paused());
                }
                // All at once, so that the tasks of many small actions can share a call.
                backlog.addAll(Streams.stream(consumer.poll(full ? Duration.ofMillis(10) : COMMIT_INTERVAL))
                        .flatMap(this::jobs)
                        .toList());
                if (System.nanoTime() - committedAt >= COMMIT_INTERVAL.toNanos()) {
                    committedAt = System.nanoTime();
                    Map<TopicPartition, OffsetAndMetadata> offsets = unacknowledged.advance();
                    if (!offsets.isEmpty()) {
                        consumer.commitAsync(offsets, null);
                    }
                }
            }
        } catch (WakeupException closed) {
            LOG.debug("The executor of {} is closing", name);
        } finally {
            consumer.close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
                    .withTimeout(CLOSE_PATIENCE));
        }
    }

    private Stream<Job> jobs(ConsumerRecord<byte[], byte[]> record) {
        Action action;
        try {
            action = Codec.decode(Action.class, record.value());
        } catch (RuntimeException unreadable) {
            // Its decider will hear nothing, and ask again.
            LOG.error("Skipped the action at offset {} of {}", record.offset(), record.topic(), unreadable);
            return Stream.empty();
        }
        Runnable acknowledge = unacknowledged.expect(
                new TopicPartition(record.topic(), record.partition()),
                record.offset(),
                action.tasks().size());
        AtomicLong bytes = backlogBytes;
        long share = record.value().length / Math.max(1, action.tasks().size());
        bytes.addAndGet(share * action.tasks().size());
        Runnable done = () -> {
            bytes.addAndGet(-share);
            acknowledge.run();
        };
        return action.tasks().stream().map(task -> new Job(action, task, done));
    }

    private void call() {
        Caller caller = new Caller(provider);
        try {
            while (!closing) {
                List<Job> jobs = backlog.take();
                long start = System.nanoTime();
                List<Outcome> outcomes = caller.perform(jobs, System.currentTimeMillis());
                if (!closing) {
                    Duration took = Duration.ofNanos(System.nanoTime() - start);
                    meters.record(jobs.get(0).task().call(), outcomes, took);
                    held.add(jobs, outcomes, took);
                }
                backlog.finish(jobs);
                if (backlog.size() == 0) {
                    held.release();
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(List<Job> jobs, List<Outcome> outcomes) {
        ModelRef model = jobs.get(0).action().model();
        List<List<Outcome>> records = Lists.partition(outcomes, OUTCOMES_PER_RECORD);
        for (int index = 0; index < records.size(); index++) {
            // One partition acknowledges in order, so the last record speaks for all.
            List<Job> settled = index == records.size() - 1 ? jobs : List.of();
            byte[] value = Codec.encode(Report.class, new Report.Outcomes(model, records.get(index)));
            var unused =
                    producer.send(new ProducerRecord<>(topics.outcomes(), model.name(), value), (metadata, failure) -> {
                        if (failure != null && !closing) {
                            LOG.warn(
                                    "Lost outcomes of {}, which the decider will ask for again: {}",
                                    name,
                                    failure.toString());
                        }
                        if (failure == null || !closing) {
                            settled.forEach(job -> job.done().run());
                        }
                    });
        }
    }

    private Thread thread(String role, Runnable body, Consumer<Throwable> onFatal) {
        Thread thread = new Thread(body, "berth-" + name + "-" + role);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, failure) -> {
            if (!closing) {
                onFatal.accept(failure);
            }
        });
        return thread;
    }

    private final class Handover implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            joined = true;
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            try {
                consumer.commitSync(unacknowledged.advance(), CLOSE_PATIENCE);
            } catch (KafkaException e) {
                LOG.debug("Some actions of {} will be read again", name, e);
            }
            onPartitionsLost(partitions);
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            backlog.clear();
            unacknowledged.clear();
            backlogBytes = new AtomicLong();
        }
    }
}
