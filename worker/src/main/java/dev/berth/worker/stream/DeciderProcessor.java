package dev.berth.worker.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.Unreadable;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Report;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.Decider;
import dev.berth.worker.decider.Input;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Publication;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One partition's decider: records in, decisions out, and ticks for its timers. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init before anything else.
final class DeciderProcessor implements Processor<byte[], byte[], Address, byte[]>, Decider.Outlet {
    static final String STORE = "state";

    private static final Logger LOG = LoggerFactory.getLogger(DeciderProcessor.class);
    private static final byte[] TICK = Codec.encode(Report.class, new Report.Tick());
    /** Below Kafka's default limit of 1 MiB, with room for the key and the batch's header. */
    private static final int RECORD_BYTES = 1_000_000;

    private static final long TIMER_WORK_MILLIS = 20;
    private static final long TICK_PATIENCE_MILLIS = 2000;
    private static final long LONGEST_SLEEP_MILLIS = 60_000;

    /** What every partition of one fleet shares. */
    record Fleet(DeciderSettings settings, Topics topics, int partitions, Clock clock, MeterRegistry meters) {}

    private final Fleet fleet;
    private ProcessorContext<Address, byte[]> context;
    private DecodedStore store;
    private Decider decider;
    private Agenda agenda;
    private @Nullable Cancellable alarm;
    private long alarmAt;
    private long tickAwaitedUntil;

    DeciderProcessor(Fleet fleet) {
        this.fleet = fleet;
    }

    @Override
    public void init(ProcessorContext<Address, byte[]> context) {
        this.context = context;
        store = new DecodedStore(context.getStateStore(STORE));
        decider = new Decider(fleet.settings(), store, this);
        agenda = new Agenda();
        decider.timers().forEach(agenda::set);
        alarm = null;
        tickAwaitedUntil = 0;
        setAlarm();
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata position = context.recordMetadata().orElseThrow();
        if (position.topic().equals(fleet.topics().requests())) {
            onRequest(record, position);
        } else {
            onReport(record, position);
        }
        tickIfDue();
        if (PolledRecords.decidedLast()) {
            context.commit();
        }
    }

    @Override
    public Runnable prepare(Decision decision) {
        List<Runnable> changes = new ArrayList<>();
        for (Draft.Write write : decision.writes()) {
            Object value = write.value();
            byte[] bytes = value == null ? null : checked(write.key().text(), Codec.encode(write.key(), value));
            changes.add(() -> store.put(write, bytes));
        }
        for (Action action : decision.actions()) {
            Address address = new Address(
                    fleet.topics().actions(action.model().provider()),
                    null,
                    action.model().name());
            byte[] bytes = checked(address.topic(), Codec.encode(Action.class, action));
            changes.add(() -> send(address, bytes, null));
        }
        String results = fleet.topics().results();
        for (Publication publication : decision.results()) {
            String key = publication.key().toString();
            Result result = publication.result();
            byte[] bytes = result == null ? null : checked(key, Json.write(result));
            changes.add(() -> send(new Address(results, partition(), key), bytes, null));
        }
        return () -> {
            changes.forEach(Runnable::run);
            decision.timers().forEach(agenda::set);
            DeciderMeters.count(fleet.meters(), decision);
        };
    }

    @Override
    public void reportBug(RuntimeException bug) {
        fleet.meters().counter("berth.decider.bugs").increment();
        LOG.error("Dropped a decision on partition {}", partition(), bug);
    }

    private void onRequest(Record<byte[], byte[]> record, RecordMetadata position) {
        Input input;
        try {
            input = RequestRecords.read(record.value(), record.headers());
        } catch (RuntimeException unreadable) {
            setAside(position, RequestRecords.excerpt(record.value()), unreadable);
            return;
        }
        String model = RequestRecords.sender(input).model();
        int home = Utils.toPositive(Utils.murmur2(model.getBytes(UTF_8))) % fleet.partitions();
        if (home == partition()) {
            decider.decide(input, fleet.clock().millis());
        } else {
            send(
                    new Address(position.topic(), home, model),
                    RequestRecords.value(input, record.value()),
                    RequestRecords.headers(input));
        }
    }

    private void onReport(Record<byte[], byte[]> record, RecordMetadata position) {
        Report report;
        try {
            report = Codec.decode(Report.class, record.value());
        } catch (RuntimeException unreadable) {
            setAside(position, "", unreadable);
            return;
        }
        long start = fleet.clock().millis();
        if (report instanceof Report.Outcomes outcomes) {
            decider.decide(new Input.Answered(outcomes.model(), outcomes.outcomes()), start);
            return;
        }
        tickAwaitedUntil = 0;
        for (long now = start;
                agenda.nextAt() <= now && now - start < TIMER_WORK_MILLIS;
                now = fleet.clock().millis()) {
            long timer = agenda.nextTimer();
            // Deciding sets it again. Should even that fail, it must not spin.
            agenda.set(timer, now + LONGEST_SLEEP_MILLIS);
            decider.decide(new Input.TimerDue(timer), now);
        }
    }

    private void setAside(RecordMetadata position, String excerpt, RuntimeException cause) {
        String reason = cause instanceof Refusal refusal
                ? refusal.fault().message()
                : cause.getClass().getSimpleName();
        Unreadable note = new Unreadable(
                Result.FORMAT, position.topic(), position.partition(), position.offset(), excerpt, reason);
        fleet.meters().counter("berth.unreadable.records").increment();
        send(new Address(fleet.topics().unreadable(), null, null), Json.write(note), null);
    }

    /** A transaction with no input offset is not fenced, so a timer changes nothing itself: it sends a tick. */
    private boolean tickIfDue() {
        long now = fleet.clock().millis();
        boolean due = nextTickAt() <= now;
        if (due) {
            tickAwaitedUntil = now + TICK_PATIENCE_MILLIS;
            send(new Address(fleet.topics().outcomes(), partition(), null), TICK, null);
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
        alarm = context.schedule(Duration.ofMillis(Math.max(1, at - now)), PunctuationType.WALL_CLOCK_TIME, time -> {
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

    private void send(Address address, byte @Nullable [] value, @Nullable Headers headers) {
        context.forward(
                new Record<>(address, value, fleet.clock().millis(), headers == null ? new RecordHeaders() : headers));
    }

    private int partition() {
        return context.taskId().partition();
    }

    private static byte[] checked(String what, byte[] bytes) {
        if (bytes.length > RECORD_BYTES) {
            throw new IllegalStateException(
                    what + " would take " + bytes.length + " bytes, which is more than a record holds");
        }
        return bytes;
    }
}
