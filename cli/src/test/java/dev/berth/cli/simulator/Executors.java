package dev.berth.cli.simulator;

import static dev.berth.cli.simulator.World.HOUR;
import static dev.berth.cli.simulator.World.MINUTE;
import static dev.berth.cli.simulator.World.SECOND;

import dev.berth.cli.simulator.World.Mishap;
import dev.berth.worker.action.Action;
import dev.berth.worker.decider.Input;
import dev.berth.worker.decider.MemoryPartition;
import dev.berth.worker.execute.Caller;
import dev.berth.worker.execute.Job;
import dev.berth.worker.execute.SteppedExecutor;
import dev.berth.worker.provider.Throughput;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** The actions topic, and the executors that pause, crash and take over from each other. */
final class Executors {
    /** Where the guarantee stops: a call that lands later than this after its action must be heard of. */
    private static final long UNHEARD_WITHIN = 4 * MINUTE;

    /** The outcomes topic. */
    interface Outcomes {
        void write(Input.Answered outcomes, boolean mustBeHeard);
    }

    private final World world;
    private final Throughput throughput;
    private final UnreliableCloud cloud;
    private final LongSupplier clock;
    private final Outcomes outcomes;
    private final List<Action> topic = new ArrayList<>();
    private final IdentityHashMap<Action, Long> writtenAt = new IdentityHashMap<>();
    /** Null while none is at work. */
    private SteppedExecutor active;

    Executors(World world, Throughput throughput, UnreliableCloud cloud, LongSupplier clock, Outcomes outcomes) {
        this.world = world;
        this.throughput = throughput;
        this.cloud = cloud;
        this.clock = clock;
        this.outcomes = outcomes;
        active = new SteppedExecutor(throughput, 0);
    }

    void write(Action action) {
        cloud.expect(action);
        topic.add(action);
        writtenAt.put(action, world.now());
        world.after(world.upTo(20), this::work);
    }

    /** The calls that it has begun go on, as those of a paused process do. */
    void crash(boolean losingOffsets) {
        if (active == null) {
            return;
        }
        int offset = Math.max(0, active.committed() - (losingOffsets ? world.random.nextInt(40) : 0));
        world.note("executor lost, to resume at", offset);
        active = null;
        world.after(world.upTo(world.pick(SECOND, 15 * SECOND, 3 * MINUTE)), () -> {
            active = new SteppedExecutor(throughput, offset);
            work();
        });
    }

    private void work() {
        SteppedExecutor executor = active;
        if (executor == null) {
            return;
        }
        executor.read(topic);
        if (world.oneIn(8)) {
            executor.commit();
        }
        Stream.generate(executor::begin).takeWhile(jobs -> !jobs.isEmpty()).forEach(jobs -> begin(executor, jobs));
    }

    private void begin(SteppedExecutor executor, List<Job> jobs) {
        long begunAt = clock.getAsLong();
        boolean paused = world.suffers(Mishap.PAUSED_EXECUTOR);
        long delay = world.upTo(paused ? world.pick(20 * SECOND, 3 * MINUTE, HOUR) : 300);
        world.after(delay, () -> call(executor, jobs, begunAt));
        if (delay > 3 * MINUTE || (paused && world.oneIn(2))) {
            world.after(10 * SECOND, () -> crash(false));
        }
    }

    private void call(SteppedExecutor executor, List<Job> jobs, long begunAt) {
        boolean overdue = jobs.stream().anyMatch(job -> world.now() - writtenAt.get(job.action()) > UNHEARD_WITHIN);
        cloud.overdue = overdue;
        Input.Answered answered =
                MemoryPartition.answered(jobs.get(0).action().model(), new Caller(cloud).perform(jobs, begunAt));
        boolean lost = world.suffers(Mishap.LOST_OUTCOME) || (executor != active && world.oneIn(2));
        if (overdue || !lost) {
            outcomes.write(answered, overdue);
        }
        if (world.suffers(Mishap.REPEATED_OUTCOME)) {
            world.after(world.upTo(world.pick(SECOND, 10 * MINUTE)), () -> outcomes.write(answered, false));
        }
        executor.finish(jobs);
        work();
    }
}
