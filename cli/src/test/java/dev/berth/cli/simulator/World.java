package dev.berth.cli.simulator;

import dev.berth.worker.decider.MemoryPartition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One seed's time, chance and history. Nothing else in a simulation is a source of either. */
final class World {
    static final long SECOND = 1000;
    static final long MINUTE = 60 * SECOND;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;

    /** What can go wrong. Each seed leaves about half of these out, so that none always masks another. */
    enum Mishap {
        LOST_REPLY,
        THROTTLING,
        REFUSAL,
        HIDDEN_INSTANCE,
        LATE_COMPLETION,
        SLOW_BOOT,
        FALSE_NOT_FOUND,
        MEDDLING,
        PAUSED_EXECUTOR,
        CRASHED_EXECUTOR,
        LOST_OUTCOME,
        REPEATED_OUTCOME,
        REPLAYED_ACTIONS,
        CRASHED_DECIDER,
        BUG,
        CLOCK_JUMP
    }

    private record Event(long at, long order, Runnable action, boolean atProvider) {}

    final Random random;
    private final Map<Mishap, Double> rates = new EnumMap<>(Mishap.class);
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private final Consumer<Supplier<String>> history;
    private long scheduled;
    /** True time, which no worker's clock need show. */
    private long now = MemoryPartition.START;

    World(long seed, Consumer<Supplier<String>> history) {
        // Random's first draws are alike for neighbouring seeds.
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.history = history;
        for (Mishap mishap : Mishap.values()) {
            if (random.nextBoolean()) {
                rates.put(mishap, pick(0.01, 0.04, 0.15));
            }
        }
    }

    long now() {
        return now;
    }

    boolean suffers(Mishap mishap) {
        return random.nextDouble() < rates.getOrDefault(mishap, 0.0);
    }

    void stopMishaps() {
        rates.clear();
    }

    boolean oneIn(int cases) {
        return random.nextInt(cases) == 0;
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    long upTo(long millis) {
        return random.nextLong(millis + 1);
    }

    void after(long millis, Runnable action) {
        events.add(new Event(now + millis, scheduled++, action, false));
    }

    long nextEventAt() {
        return events.isEmpty() ? Long.MAX_VALUE : events.element().at();
    }

    void runNextEvent() {
        Event event = events.remove();
        skipTo(event.at());
        event.action().run();
    }

    /** For work that the provider has taken on, which goes on whatever becomes of Berth. */
    void completeWithin(long millis, Runnable work) {
        events.add(new Event(now + upTo(millis), scheduled++, work, true));
    }

    /** Every process of Berth's stands still, and then finds that its clock has jumped. */
    void suspend(long millis) {
        long until = now + millis;
        List<Event> overdue = new ArrayList<>();
        while (nextEventAt() <= until) {
            if (events.element().atProvider()) {
                runNextEvent();
            } else {
                overdue.add(events.remove());
            }
        }
        events.addAll(overdue);
        skipTo(until);
    }

    void skipTo(long time) {
        now = Math.max(now, time);
    }

    void note(String what, Object detail) {
        long at = now - MemoryPartition.START;
        history.accept(() -> at + " " + what + " " + detail);
    }
}
