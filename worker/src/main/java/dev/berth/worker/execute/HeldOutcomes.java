package dev.berth.worker.execute;

import com.google.common.collect.Comparators;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Lets the outcomes of slow calls wait for each other, since each report costs the decider a transaction. One waits for
 * less time than its call took, in which the decider's window still keeps the executor busy.
 */
final class HeldOutcomes {
    private static final Duration LONGEST_HOLD = Duration.ofMillis(500);
    private static final Duration SHORTEST_HOLD = Duration.ofMillis(20);

    private record Held(List<Job> jobs, List<Outcome> outcomes) {}

    private final BiConsumer<List<Job>, List<Outcome>> report;
    private final BiConsumer<Duration, Runnable> later;
    private final Map<ModelRef, Held> byModel = new LinkedHashMap<>();

    /** {@code report} is given jobs of one model, with their outcomes. */
    HeldOutcomes(BiConsumer<List<Job>, List<Outcome>> report, BiConsumer<Duration, Runnable> later) {
        this.report = report;
        this.later = later;
    }

    synchronized void add(List<Job> jobs, List<Outcome> outcomes, Duration callTime) {
        boolean first = byModel.isEmpty();
        Held held = byModel.computeIfAbsent(
                jobs.get(0).action().model(), absent -> new Held(new ArrayList<>(), new ArrayList<>()));
        held.jobs().addAll(jobs);
        held.outcomes().addAll(outcomes);
        Duration hold = Comparators.min(callTime.multipliedBy(3).dividedBy(4), LONGEST_HOLD);
        if (hold.compareTo(SHORTEST_HOLD) < 0) {
            release();
        } else if (first) {
            later.accept(hold, this::release);
        }
    }

    synchronized void release() {
        List<Held> all = List.copyOf(byModel.values());
        byModel.clear();
        all.forEach(held -> report.accept(held.jobs(), held.outcomes()));
    }
}
