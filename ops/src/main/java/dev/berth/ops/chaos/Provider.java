package dev.berth.ops.chaos;

import dev.berth.worker.provider.Marks;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What the workers make machines on, and its own account of them. */
interface Provider extends AutoCloseable {
    /** The label that says which job asked for an instance. */
    String JOB = "chaos-job";

    enum State {
        RUNNING,
        STOPPED,
        DELETED
    }

    /** {@code machine} is unique across models. */
    record Instance(String name, String job, String machine, String token, State state) {
        /** From the instance's labels, by their names. */
        static Instance labelled(String name, UnaryOperator<String> labels, State state) {
            return new Instance(
                    name,
                    labels.apply(JOB),
                    labels.apply(Marks.MODEL) + "/" + labels.apply(Marks.MACHINE),
                    labels.apply(Marks.TOKEN),
                    state);
        }
    }

    /** The load that it can take: so many jobs under way, asking for so many machines a second, and at most so many at once. */
    record Pace(int lanes, double machinesPerSecond, int largestJob) {}

    /** Its entry in Berth's configuration. */
    Map<String, ?> settings();

    Pace pace();

    /** Every instance that it knows of, including any deleted ones that it remembers. */
    List<Instance> records();

    @Override
    void close();
}
