package dev.berth.ops.chaos;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.client.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A seeded series of jobs, begun at the provider's pace from the moment that this is made. */
final class Load {
    private static final int MOST_MODELS = 24;
    private static final int LONGEST_DELAY_MILLIS = 2000;

    private final Front front;
    private final Answers answers;
    private final Provider.Pace pace;
    private final Random random;
    private final List<String> models;
    private final List<Thread> lanes;
    private final List<Job> jobs = new ArrayList<>();
    private final Stopwatch clock;
    private int begun;
    private long asked;
    private long accepted;
    private long made;
    private volatile boolean failed;
    private volatile boolean ending;

    private record Order(Errand errand, Errand.Plot plot, Duration delay, Duration dueIn) {}

    Load(Front front, Answers answers, Provider.Pace pace, long seed) {
        this.front = front;
        this.answers = answers;
        this.pace = pace;
        random = new Random(seed);
        models = front.addModels(Math.min(MOST_MODELS, pace.lanes()));
        clock = Stopwatch.createStarted();
        lanes = Stream.generate(() -> new Thread(this::work, "load"))
                .limit(pace.lanes())
                .toList();
        lanes.forEach(Thread::start);
    }

    List<String> models() {
        return models;
    }

    synchronized long accepted() {
        return accepted;
    }

    /** Machines that the jobs which have ended were told are up. */
    synchronized long made() {
        return made;
    }

    boolean hasFailed() {
        return failed;
    }

    /** Returns early if a job has gone wrong. */
    synchronized void awaitMade(long machines) throws InterruptedException {
        while (made < machines && !failed) {
            wait();
        }
    }

    /** Begins no more jobs, and waits for those under way. */
    List<Job> finish() {
        ending = true;
        lanes.forEach(Uninterruptibles::joinUninterruptibly);
        return jobs;
    }

    void destroyModels() {
        finish();
        front.succeedAll(models.stream()
                .map(model -> Front.request(model, "destroy", "destroy-model", Map.of()))
                .toList());
    }

    private void work() {
        while (!ending) {
            Order order = next();
            for (Deadline due = Deadline.after(order.dueIn()); !due.passed(); ) {
                if (ending) {
                    return;
                }
                Uninterruptibles.sleepUninterruptibly(due.bound(Duration.ofSeconds(1)));
            }
            note(order.errand(), order.errand().run(order.plot(), order.delay()));
        }
    }

    /** Half of the jobs ask for one machine, and one in twenty for up to the largest number. */
    private synchronized Order next() {
        int size = random.nextInt(20);
        int count =
                1 + random.nextInt(size < 10 ? 1 : size < 19 ? Math.min(100, pace.largestJob()) : pace.largestJob());
        Duration dueIn = Duration.ofMillis((long) (1000 * asked / pace.machinesPerSecond()))
                .minus(clock.elapsed());
        asked += count;
        Errand errand = new Errand(front, answers, models.get(random.nextInt(models.size())), "job-" + begun++, count);
        Errand.Plot[] plots = Errand.Plot.values();
        // Half of the jobs are plain.
        Errand.Plot plot = random.nextBoolean() ? Errand.Plot.KEEP : plots[1 + random.nextInt(plots.length - 1)];
        return new Order(errand, plot, Duration.ofMillis(random.nextInt(LONGEST_DELAY_MILLIS)), dueIn);
    }

    private synchronized void note(Errand errand, Job job) {
        jobs.add(job);
        accepted += errand.accepted();
        made += errand.made();
        if (job.lost() != null || job.wrong() != null) {
            Journal.note(
                    "%s went wrong: %s",
                    job.id(), job.lost() != null ? "no answer to " + job.lost() : String.valueOf(job.wrong()));
            failed = true;
        }
        notifyAll();
    }
}
