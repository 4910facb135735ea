package dev.berth.worker.stream;

import dev.berth.worker.decider.state.Timers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The partition's timers in memory, soonest first. */
public final class Agenda {
    private record Entry(long at, long timer) {}

    private final Map<Long, Entry> byTimer = new HashMap<>();
    private final NavigableSet<Entry> byTime =
            new TreeSet<>(Comparator.comparingLong(Entry::at).thenComparingLong(Entry::timer));

    public void set(long timer, long at) {
        Entry earlier = byTimer.remove(timer);
        if (earlier != null) {
            byTime.remove(earlier);
        }
        if (at != Timers.NEVER) {
            Entry entry = new Entry(at, timer);
            byTimer.put(timer, entry);
            byTime.add(entry);
        }
    }

    public long nextAt() {
        return byTime.isEmpty() ? Timers.NEVER : byTime.first().at();
    }

    public long nextTimer() {
        return byTime.first().timer();
    }
}
