package dev.berth.worker.execute;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.berth.worker.provider.Throughput;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Jobs that wait for a thread: in order for one instance, in turns between kinds, within the host and rate limits. */
final class Backlog {
    private final Throughput throughput;
    private final LongSupplier nanoTime;
    private final long spacingNanos;
    private final Map<Job.Kind, Deque<Job>> ready = new LinkedHashMap<>();
    /** A lane is here from when a job of it is ready until the last one has run. It holds those behind that job. */
    private final Map<Job.Lane, Deque<Job>> lanes = new HashMap<>();

    private final Multiset<String> busyHosts = HashMultiset.create();
    private long nextCallAt;
    private int size;

    Backlog(Throughput throughput) {
        this(throughput, System::nanoTime);
    }

    Backlog(Throughput throughput, LongSupplier nanoTime) {
        this.throughput = throughput;
        this.nanoTime = nanoTime;
        this.nextCallAt = nanoTime.getAsLong();
        this.spacingNanos = throughput.rate() > 0 ? (long) (1e9 / throughput.rate()) : 0;
    }

    synchronized void addAll(List<Job> jobs) {
        for (Job job : jobs) {
            Job.Lane lane = job.lane();
            Deque<Job> behind = lane == null ? null : lanes.putIfAbsent(lane, new ArrayDeque<>(0));
            (behind == null ? readyOf(job) : behind).add(job);
        }
        size += jobs.size();
        notifyAll();
    }

    /** Waits for the jobs of one call. The caller must hand them to {@link #finish}. */
    synchronized List<Job> take() throws InterruptedException {
        while (true) {
            long early = nextCallAt - nanoTime.getAsLong();
            List<Job> jobs = poll();
            if (!jobs.isEmpty()) {
                return jobs;
            }
            if (early > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, early);
            } else {
                wait();
            }
        }
    }

    /** The same without waiting: empty if no call may begin now. */
    synchronized List<Job> poll() {
        long now = nanoTime.getAsLong();
        Job.Kind kind = ready.keySet().stream()
                .filter(each -> each.host() == null || busyHosts.count(each.host()) < throughput.perHost())
                .findFirst()
                .orElse(null);
        if (kind == null || nextCallAt - now > 0) {
            return List.of();
        }
        nextCallAt = now + spacingNanos;
        return takeFrom(kind);
    }

    synchronized void finish(List<Job> jobs) {
        busyHosts.remove(jobs.get(0).kind().host());
        for (Job job : jobs) {
            Deque<Job> behind = lanes.get(job.lane());
            if (behind != null && !behind.isEmpty()) {
                Job next = behind.remove();
                readyOf(next).add(next);
            } else {
                lanes.remove(job.lane());
            }
        }
        size -= jobs.size();
        notifyAll();
    }

    /** Drops what has not begun, for another executor to read again. */
    synchronized void clear() {
        lanes.values().forEach(behind -> {
            size -= behind.size();
            behind.clear();
        });
        ready.values().forEach(jobs -> {
            size -= jobs.size();
            jobs.forEach(job -> lanes.remove(job.lane()));
        });
        ready.clear();
    }

    synchronized int size() {
        return size;
    }

    private List<Job> takeFrom(Job.Kind kind) {
        Deque<Job> queue = requireNonNull(ready.remove(kind));
        int most = queue.element().target() == null ? 1 : throughput.batch();
        List<Job> jobs = new ArrayList<>();
        while (jobs.size() < most && !queue.isEmpty()) {
            jobs.add(queue.remove());
        }
        if (!queue.isEmpty()) {
            ready.put(kind, queue);
        }
        if (kind.host() != null) {
            busyHosts.add(kind.host());
        }
        return jobs;
    }

    private Deque<Job> readyOf(Job job) {
        return ready.computeIfAbsent(job.kind(), absent -> new ArrayDeque<>());
    }
}
