package dev.berth.worker.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.Unreadable;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import dev.berth.worker.action.Report;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.Decider;
import dev.berth.worker.decider.Input;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import java.time.Clock;
import java.time.Duration;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** One partition's decider: records in, decisions out, and ticks for its timers. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init before anything else.
final class DeciderProcessor implements Processor<byte[], byte[], Address, byte[]> {
    static final String STORE = "state";

    private static final byte[] TICK = Codec.encode(Report.class, new Report.Tick());
    /** How long one record may go on to decide further records or timers. */
    private static final long SITTING_MILLIS = 20;

    private static final long TICK_PATIENCE_MILLIS = 2000;
    private static final long LONGEST_SLEEP_MILLIS = 60_000;

    /** What every partition of one fleet shares. */
    record Fleet(DeciderSettings settings, Topics topics, int partitions, Clock clock, DeciderMeters meters) {}

    /** What a record comes to: an input for the decider, or else something to do in its place. */
    private sealed interface Reading {
        record Decide(Input input) implements Reading {}

        record Divert(Runnable instead) implements Reading {}
    }

    private final Fleet fleet;
    private ProcessorContext<Address, byte[]> context;
    private DecodedStore store;
    private Agenda agenda;
    private Outbox outbox;
    private Decider decider;
    private @Nullable Cancellable alarm;
    private boolean closed;
    private long alarmAt;
    private long tickAwaitedUntil;

    DeciderProcessor(Fleet fleet) {
        this.fleet = fleet;
    }

    @Override
    public void init(ProcessorContext<Address, byte[]> context) {
        this.context = context;
        store = new DecodedStore(context.getStateStore(STORE));
        agenda = new Agenda();
        outbox = new Outbox(fleet, context, store, agenda);
        decider = new Decider(fleet.settings(), store, outbox);
        decider.timers().forEach(agenda::set);
        closed = false;
        alarm = null;
        tickAwaitedUntil = 0;
        setAlarm();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata position = context.recordMetadata().orElseThrow();
        // Streams may commit between any two records, so how far a sitting has read ahead is part of its state.
        Key<Long> ahead = Key.of(Long.class, "ahead/" + position.topic());
        Long decidedUpTo = store.get(ahead);
        if (decidedUpTo != null && decidedUpTo <= position.offset()) {
            store.put(new Draft.Write(ahead, null), null);
        }
        if (decidedUpTo == null || decidedUpTo < position.offset()) {
            Reading reading = read(position.topic(), position.offset(), record.value(), record.headers());
            if (reading instanceof Reading.Divert divert) {
                divert.instead().run();
            } else {
                decide(((Reading.Decide) reading).input(), position, ahead);
            }
        }
        tickIfDue();
        Polls.ofThisThread().passed(this::commit);
    }

    @Override
    public void close() {
        closed = true;
    }

    /** A commit that was put off can come after the partition has moved. */
    private void commit() {
        if (!closed) {
            context.commit();
        }
    }

    /** Decides the input, and with it those that were polled straight after it. */
    private void decide(Input first, RecordMetadata position, Key<Long> ahead) {
        long start = fleet.clock().millis();
        Sitting sitting = new Sitting(store, outbox);
        Decider together = new Decider(fleet.settings(), sitting, sitting);
        together.decide(first, start);
        long last = position.offset();
        for (ConsumerRecord<byte[], byte[]> next : Polls.ofThisThread().after(position.topic(), partition(), last)) {
            long now = fleet.clock().millis();
            if (sitting.isFull()
                    || now - start >= SITTING_MILLIS
                    || !(read(next.topic(), next.offset(), next.value(), next.headers())
                            instanceof Reading.Decide more)) {
                break;
            }
            together.decide(more.input(), now);
            last = next.offset();
        }
        Runnable commit;
        try {
            commit = sitting.close();
        } catch (RuntimeException unwritable) {
            // Taken alone, a decision that cannot be written fails the request that is to blame.
            decider.decide(first, start);
            return;
        }
        commit.run();
        if (last > position.offset()) {
            store.put(new Draft.Write(ahead, last), Codec.encode(ahead, last));
        }
    }

    private Reading read(String topic, long offset, byte[] value, Headers headers) {
        boolean isRequest = topic.equals(fleet.topics().requests());
        try {
            if (isRequest) {
                return route(RequestRecords.read(value, headers), value);
            }
            return Codec.decode(Report.class, value) instanceof Report.Outcomes outcomes
                    ? new Reading.Decide(new Input.Answered(outcomes.model(), outcomes.outcomes()))
                    : new Reading.Divert(this::ringTimers);
        } catch (RuntimeException cause) {
            String reason = cause instanceof Refusal refusal
                    ? refusal.fault().message()
                    : cause.getClass().getSimpleName();
            Unreadable note = new Unreadable(
                    Result.FORMAT, topic, partition(), offset, isRequest ? RequestRecords.excerpt(value) : "", reason);
            return new Reading.Divert(() -> {
                fleet.meters().unreadable().increment();
                outbox.send(new Address(fleet.topics().unreadable(), null, null), Json.write(note));
            });
        }
    }

    /** A request with no key, or from a client with another partitioner, is sent on to its model's partition. */
    private Reading route(Input input, byte[] value) {
        String model = RequestRecords.sender(input).model();
        int home = Utils.toPositive(Utils.murmur2(model.getBytes(UTF_8))) % fleet.partitions();
        return home == partition()
                ? new Reading.Decide(input)
                : new Reading.Divert(() -> outbox.send(
                        new Address(fleet.topics().requests(), home, model),
                        RequestRecords.value(input, value),
                        RequestRecords.headers(input)));
    }

    private void ringTimers() {
        tickAwaitedUntil = 0;
        long start = fleet.clock().millis();
        for (long now = start;
                agenda.nextAt() <= now && now - start < SITTING_MILLIS;
                now = fleet.clock().millis()) {
            long timer = agenda.nextTimer();
            // Deciding sets it again. Should even that fail, it must not spin.
            agenda.set(timer, now + LONGEST_SLEEP_MILLIS);
            decider.decide(new Input.TimerDue(timer), now);
        }
    }

    /** A transaction with no input offset is not fenced, so a timer changes nothing itself: it sends a tick. */
    private boolean tickIfDue() {
        long now = fleet.clock().millis();
        boolean due = nextTickAt() <= now;
        if (due) {
            tickAwaitedUntil = now + TICK_PATIENCE_MILLIS;
            outbox.send(new Address(fleet.topics().outcomes(), partition(), null), TICK);
        }
        setAlarm();
        return due;
    }

    /** Each punctuation costs a commit, so there is none while no timer is due. */
    private void setAlarm() {
        long now = fleet.clock().millis();
        long at = Math.min(nextTickAt(), now + LONGEST_SLEEP_MILLIS);
        if (alarm != null && alarmAt <= at) {
            return;
        }
        cancelAlarm();
        alarmAt = at;
        Duration delay = Duration.ofMillis(Math.max(1, at - now));
        Polls.ofThisThread().wakeIn(delay);
        alarm = context.schedule(delay, PunctuationType.WALL_CLOCK_TIME, time -> {
            cancelAlarm();
            if (tickIfDue()) {
                context.commit();
            }
        });
    }

    private void cancelAlarm() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    private long nextTickAt() {
        return Math.max(agenda.nextAt(), tickAwaitedUntil);
    }

    private int partition() {
        return context.taskId().partition();
    }
}
