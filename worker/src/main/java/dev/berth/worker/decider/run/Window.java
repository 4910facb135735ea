package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNull;

import dev.berth.worker.decider.run.OpenRun.Mark;
import dev.berth.worker.decider.state.Counters;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.provider.Throughput;
import org.jspecify.annotations.Nullable;

/**
 * Meters one model's calls, and gives its runs turns in a ring. A run with nothing in flight may draw on a reserve as
 * large as the window itself, so that slow or plentiful work never shuts a new request out.
 */
public final class Window {
    private enum Count {
        OPEN_RUNS,
        IN_FLIGHT,
        QUEUED
    }

    // Keeps a run's flights within one stored record.
    static final int MAX_SIZE = 4096;

    private final Draft.Cell<Counters.Values> stored;
    private final Counters<Count> counters;
    private final Table<Long> queue;

    Window(Draft draft, String model) {
        stored = draft.cell(Key.of(Counters.Values.class, "window/" + model));
        counters = new Counters<>(Count.class, stored.get());
        queue = new Table<>(draft, "turns/" + model, Long.class, 64);
    }

    public long openRuns() {
        return counters.get(Count.OPEN_RUNS);
    }

    void runOpened() {
        counters.add(Count.OPEN_RUNS, 1);
    }

    void runEnded() {
        counters.add(Count.OPEN_RUNS, -1);
    }

    void occupy(int places) {
        counters.add(Count.IN_FLIGHT, places);
    }

    /** How many calls the run may begin in one turn: a whole batch or none, unless it has nothing in flight. */
    int allowance(OpenRun run, Throughput throughput) {
        long free = Math.min(throughput.window(), MAX_SIZE) - counters.get(Count.IN_FLIGHT);
        int batch = Math.min(throughput.batch(), MAX_SIZE);
        if (run.flights().isEmpty()) {
            return (int) Math.max(0, Math.min(batch, free + Math.min(throughput.window(), MAX_SIZE)));
        }
        return free >= batch ? batch : 0;
    }

    long queued() {
        return counters.get(Count.QUEUED);
    }

    void enqueue(OpenRun run) {
        if (run.marks().get(Mark.QUEUED) == 0) {
            run.marks().set(Mark.QUEUED, 1);
            counters.add(Count.QUEUED, 1);
            queue.append(run.number());
        }
    }

    /** The run whose turn is next. Runs that have ended since they joined are dropped on the way. */
    @Nullable
    OpenRun next(Runs runs) {
        for (Table.Row<Long> first = queue.first(); first != null; first = queue.first()) {
            OpenRun run = runs.find(first.value());
            if (run != null && !run.hasEnded()) {
                return run;
            }
            dropFirst();
        }
        return null;
    }

    /** Takes out the run that {@link #next} gave. */
    void dequeue(OpenRun run) {
        run.marks().set(Mark.QUEUED, 0);
        dropFirst();
    }

    void save() {
        stored.set(counters.snapshot());
    }

    private void dropFirst() {
        queue.remove(requireNonNull(queue.first()).number());
        counters.add(Count.QUEUED, -1);
    }
}
