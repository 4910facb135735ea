package dev.berth.cli.simulator;

import static dev.berth.cli.simulator.World.MINUTE;
import static dev.berth.cli.simulator.World.SECOND;

import dev.berth.cli.simulator.World.Mishap;
import dev.berth.worker.decider.Input;
import dev.berth.worker.decider.MemoryPartition;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** The decider with its input topics, deciding in transactions that may be aborted and done again. */
final class Partition extends MemoryPartition {
    /** What an input came to, once that has been committed. */
    record Committed(Input input, Decision decision, long now, boolean sabotaged) {}

    private record Waiting(Input input, boolean mustBeHeard) {}

    private record Cause(Input input, boolean sabotaged) {}

    private static final class PlantedBug extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final World world;
    private final LongSupplier clock;
    private final Consumer<Committed> readers;
    private final Deque<Waiting> requests = new ArrayDeque<>();
    private final Deque<Waiting> outcomes = new ArrayDeque<>();
    private final List<Cause> causes = new ArrayList<>();
    private final Map<Long, Long> pauses = new HashMap<>();
    private Cause deciding;
    private boolean brokenOff;
    private int bugsToThrow;
    private long readyAt;

    Partition(World world, DeciderSettings settings, LongSupplier clock, Consumer<Committed> readers) {
        super(settings);
        this.world = world;
        this.clock = clock;
        this.readers = readers;
    }

    void write(Input input, boolean mustBeHeard) {
        (input instanceof Input.Answered ? outcomes : requests).add(new Waiting(input, mustBeHeard));
    }

    /** Whether a run may have been ended without its steps' own code, and so without their tidying up. */
    boolean mayHaveBrokenOff() {
        return brokenOff;
    }

    /** When it next has something to do, in true time. */
    long nextWorkAt() {
        long timer = agenda().nextAt();
        if (!requests.isEmpty() || !outcomes.isEmpty()) {
            return readyAt;
        }
        return timer == Timers.NEVER ? timer : Math.max(readyAt, timer - clock.getAsLong() + world.now());
    }

    void transact() {
        long now = clock.getAsLong();
        Deque<Waiting> taken = new ArrayDeque<>();
        for (int left = 1 + world.random.nextInt(4); left > 0; left--) {
            Deque<Waiting> topic = outcomes.isEmpty() || (!requests.isEmpty() && world.oneIn(3)) ? requests : outcomes;
            if (agenda().nextAt() <= now && (topic.isEmpty() || world.oneIn(2))) {
                decide(new Waiting(new Input.TimerDue(agenda().nextTimer()), false), now);
            } else if (!topic.isEmpty()) {
                taken.push(topic.remove());
                decide(taken.element(), now);
            }
        }
        if (world.suffers(Mishap.CRASHED_DECIDER) && world.oneIn(3)) {
            world.note("decider crashed, aborting", causes.size());
            taken.forEach(each -> (each.input() instanceof Input.Answered ? outcomes : requests).push(each));
            restart(settings());
            readyAt = world.now() + world.upTo(world.pick(SECOND, 15 * SECOND, 2 * MINUTE));
        } else {
            List<Decision> decisions = commit();
            for (int index = 0; index < decisions.size(); index++) {
                Cause cause = causes.get(index);
                slowIdleTimers(decisions.get(index), now);
                readers.accept(new Committed(cause.input(), decisions.get(index), now, cause.sabotaged()));
            }
            readyAt = world.now() + world.upTo(10);
        }
        causes.clear();
    }

    @Override
    public Runnable prepare(Decision decision) {
        if (bugsToThrow > 0) {
            bugsToThrow--;
            throw new PlantedBug();
        }
        causes.add(deciding);
        return super.prepare(decision);
    }

    @Override
    public void reportBug(RuntimeException bug) {
        if (!(bug instanceof PlantedBug)) {
            throw new AssertionError(Invariant.THE_DECIDER_NEVER_THROWS + ": " + bug, bug);
        }
    }

    /** A second bug in a row strikes while the request is being stopped for the first. */
    private void decide(Waiting waiting, long now) {
        Input input = waiting.input();
        boolean sabotaged = !waiting.mustBeHeard() && world.suffers(Mishap.BUG) && world.oneIn(4);
        bugsToThrow = !sabotaged ? 0 : input instanceof Input.Submitted ? 1 : world.pick(1, 2);
        brokenOff |= bugsToThrow > 1;
        world.note(sabotaged ? "deciding, with " + bugsToThrow + " bugs:" : "deciding", input);
        deciding = new Cause(input, sabotaged);
        decide(input, now);
    }

    /** A timer may ring late. One that only polls rings ever later, or it would take most of a seed's time. */
    private void slowIdleTimers(Decision decision, long now) {
        boolean idle = decision.actions().isEmpty() && decision.results().isEmpty();
        decision.timers().forEach((timer, at) -> {
            long pause = idle ? Math.min(2 * MINUTE, 3 * pauses.getOrDefault(timer, 20L)) : 20;
            pauses.put(timer, pause);
            if (idle && at < now + pause && at == new Timers(new Draft(this)).get(timer)) {
                agenda().set(timer, now + pause);
            }
        });
    }
}
