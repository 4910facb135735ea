package dev.berth.worker.execute;

import dev.berth.worker.action.Action;
import dev.berth.worker.provider.Throughput;
import java.util.List;
import org.apache.kafka.common.TopicPartition;

/** An executor's parts without its threads or Kafka: whoever drives it says when each call returns. */
public final class SteppedExecutor {
    private static final TopicPartition PARTITION = new TopicPartition("actions", 0);

    private final int threads;
    private final Backlog backlog;
    private final Unacknowledged unacknowledged = new Unacknowledged();
    private int position;
    private int committed;
    private int busy;

    /** Reads on from the offset that its predecessor committed. */
    public SteppedExecutor(Throughput throughput, int committed) {
        this.threads = throughput.concurrency();
        this.backlog = new Backlog(throughput, () -> 0);
        this.position = committed;
        this.committed = committed;
    }

    public void read(List<Action> topic) {
        for (; position < topic.size(); position++) {
            Action action = topic.get(position);
            Runnable done =
                    unacknowledged.expect(PARTITION, position, action.tasks().size());
            backlog.addAll(action.tasks().stream()
                    .map(task -> new Job(action, task, done))
                    .toList());
        }
    }

    /** The jobs of the next call, or none if no thread is free or nothing may begin. */
    public List<Job> begin() {
        List<Job> jobs = busy < threads ? backlog.poll() : List.of();
        busy += jobs.isEmpty() ? 0 : 1;
        return jobs;
    }

    public void finish(List<Job> jobs) {
        jobs.forEach(job -> job.done().run());
        backlog.finish(jobs);
        busy--;
    }

    public void commit() {
        unacknowledged.advance().values().forEach(offset -> committed = (int) offset.offset());
    }

    public int committed() {
        return committed;
    }
}
