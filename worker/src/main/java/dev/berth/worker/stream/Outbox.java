package dev.berth.worker.stream;

import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Action;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.Decider;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Publication;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one partition's decisions so. Streams cannot roll back one record, so all is serialised and checked first. */
final class Outbox implements Decider.Outlet {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    /** Below Kafka's default limit of 1 MiB, with room for the key and the batch's header. */
    private static final int RECORD_BYTES = 1_000_000;

    private final DeciderProcessor.Fleet fleet;
    private final ProcessorContext<Address, byte[]> context;
    private final DecodedStore store;
    private final Agenda agenda;

    Outbox(DeciderProcessor.Fleet fleet, ProcessorContext<Address, byte[]> context, DecodedStore store, Agenda agenda) {
        this.fleet = fleet;
        this.context = context;
        this.store = store;
        this.agenda = agenda;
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
            changes.add(() -> send(address, bytes));
        }
        String results = fleet.topics().results();
        for (Publication publication : decision.results()) {
            String key = publication.key().toString();
            Result result = publication.result();
            byte[] bytes = result == null ? null : checked(key, Json.write(result));
            changes.add(() -> send(new Address(results, context.taskId().partition(), key), bytes));
        }
        return () -> {
            changes.forEach(Runnable::run);
            decision.timers().forEach(agenda::set);
        };
    }

    @Override
    public void reportBug(RuntimeException bug) {
        fleet.meters().bugs().increment();
        LOG.error("Dropped a decision on partition {}", context.taskId().partition(), bug);
    }

    void send(Address address, byte @Nullable [] value) {
        send(address, value, new RecordHeaders());
    }

    void send(Address address, byte @Nullable [] value, Headers headers) {
        context.forward(new Record<>(address, value, fleet.clock().millis(), headers));
    }

    private static byte[] checked(String what, byte[] bytes) {
        if (bytes.length > RECORD_BYTES) {
            throw new IllegalStateException(
                    what + " would take " + bytes.length + " bytes, which is more than a record holds");
        }
        return bytes;
    }
}
