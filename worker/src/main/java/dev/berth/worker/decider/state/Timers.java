package dev.berth.worker.decider.state;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** When the partition next has something to do. The wiring keeps a copy in memory and sends ticks. */
public final class Timers {
    public static final long EXPIRY = 0;
    public static final long SWEEP = 1;
    public static final long NEVER = Long.MAX_VALUE;

    private final Table<Long> due;
    private final Map<Long, Long> changes = new LinkedHashMap<>();

    public Timers(Draft draft) {
        due = new Table<>(draft, "timers", Long.class, 16);
    }

    /** Runs are numbered from 1, and each has two timers: its own and its lease's. */
    public static long ofRun(long run) {
        return 2 * run;
    }

    public static long ofLease(long run) {
        return 2 * run + 1;
    }

    public static boolean isLease(long timer) {
        return timer % 2 == 1;
    }

    public static long run(long timer) {
        return timer / 2;
    }

    public long get(long timer) {
        return requireNonNullElse(due.get(timer), NEVER);
    }

    public void set(long timer, long at) {
        if (at == NEVER) {
            due.remove(timer);
        } else {
            due.put(timer, at);
        }
        changes.put(timer, at);
    }

    public void setNoLaterThan(long timer, long at) {
        if (at < get(timer)) {
            set(timer, at);
        }
    }

    public Map<Long, Long> all() {
        return due.rowsFrom(0).collect(Collectors.toMap(Table.Row::number, Table.Row::value));
    }

    public Map<Long, Long> changes() {
        return changes;
    }
}
