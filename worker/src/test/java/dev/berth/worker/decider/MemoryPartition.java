package dev.berth.worker.decider;

import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Report;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.decider.state.Store;
import dev.berth.worker.stream.Agenda;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The real decider and codec on one partition, with maps and lists for Kafka. */
public class MemoryPartition implements Store, Decider.Outlet {
    public static final long START = Instant.parse("2027-01-02T10:00:00Z").toEpochMilli();
    private static final int RECORD_BYTES = 1_000_000;

    public final Map<String, byte[]> stored = new HashMap<>();
    /** Runs as each decision is prepared. If it throws, so does the decider. */
    public Consumer<Decision> sabotage = decision -> {};

    final List<RuntimeException> bugs = new ArrayList<>();
    boolean bugsExpected;
    int reads;

    private final Map<String, Object> decoded = new HashMap<>();
    private final Map<String, byte[]> beforeTransaction = new HashMap<>();
    private final List<Decision> uncommitted = new ArrayList<>();
    private DeciderSettings settings;
    private Agenda agenda = new Agenda();

    public MemoryPartition(DeciderSettings settings) {
        this.settings = settings;
    }

    /** Outcomes as a decider reads them from their topic. */
    public static Input.Answered answered(ModelRef model, List<Outcome> outcomes) {
        byte[] record = sized(Codec.encode(Report.class, new Report.Outcomes(model, outcomes)));
        return new Input.Answered(model, ((Report.Outcomes) Codec.decode(Report.class, record)).outcomes());
    }

    /** Decides within the open transaction. */
    public void decide(Input input, long now) {
        new Decider(settings, this, this).decide(input, now);
    }

    /** Returns the transaction's decisions, with their actions and results as a consumer reads them. */
    public List<Decision> commit() {
        List<Decision> committed =
                uncommitted.stream().map(MemoryPartition::asRead).toList();
        uncommitted.clear();
        beforeTransaction.clear();
        return committed;
    }

    /** As when another worker takes the partition over: only what was committed is known. */
    public void restart(DeciderSettings next) {
        beforeTransaction.forEach(this::put);
        beforeTransaction.clear();
        uncommitted.clear();
        settings = next;
        agenda = new Agenda();
        new Decider(settings, this, this).timers().forEach(agenda::set);
    }

    public DeciderSettings settings() {
        return settings;
    }

    public Agenda agenda() {
        return agenda;
    }

    @Override
    @SuppressWarnings("unchecked") // A key's text always comes with the same type.
    public <V> V get(Key<V> key) {
        reads++;
        byte[] bytes = stored.get(key.text());
        return bytes == null ? null : (V) decoded.computeIfAbsent(key.text(), text -> Codec.decode(key, bytes));
    }

    @Override
    public Runnable prepare(Decision decision) {
        sabotage.accept(decision);
        return () -> {
            for (Draft.Write write : decision.writes()) {
                String key = write.key().text();
                if (!beforeTransaction.containsKey(key)) {
                    beforeTransaction.put(key, stored.get(key));
                }
                put(key, write.value() == null ? null : sized(Codec.encode(write.key(), write.value())));
            }
            decision.timers().forEach(agenda::set);
            uncommitted.add(decision);
        };
    }

    @Override
    public void reportBug(RuntimeException bug) {
        if (!bugsExpected) {
            throw new AssertionError("the decider threw", bug);
        }
        bugs.add(bug);
    }

    private void put(String key, byte[] bytes) {
        decoded.remove(key);
        stored.compute(key, (same, old) -> bytes);
    }

    private static Decision asRead(Decision decision) {
        return new Decision(
                decision.writes(),
                decision.actions().stream()
                        .map(action -> Codec.decode(Action.class, sized(Codec.encode(Action.class, action))))
                        .toList(),
                decision.results().stream().map(MemoryPartition::asRead).toList(),
                decision.timers());
    }

    private static Publication asRead(Publication sent) {
        return sent.result() == null
                ? sent
                : new Publication(sent.key(), Json.read(sized(Json.write(sent.result())), Result.class));
    }

    private static byte[] sized(byte[] record) {
        if (record.length >= RECORD_BYTES) {
            throw new AssertionError("a record of " + record.length + " bytes");
        }
        return record;
    }
}
