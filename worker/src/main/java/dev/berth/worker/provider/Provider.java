package dev.berth.worker.provider;

import dev.berth.worker.action.Answer;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import java.io.IOException;
import java.util.List;

/**
 * A provider's I/O half. Every call blocks for seconds at most, is safe to repeat, and may run beside others for
 * other machines. An instance is touched only if it carries the target's token.
 *
 * <p>A list holds at most {@link Throughput#batch} entries, all in the same hosts, and is answered in order. A {@link
 * Refusal} thrown by a call is the answer for all of them, and any other exception is taken as transient.
 */
public interface Provider extends AutoCloseable {
    /** A target, what it should be, and since when (in epoch milliseconds) that has been asked for. */
    record Order(Target target, MachineSpec spec, long since) {}

    /** Makes or finds each instance and brings it up: ready, in progress or failed. */
    List<Answer> create(ModelRef model, List<Order> orders) throws IOException;

    /** Changes each instance in place, and starts it if it has stopped: ready, in progress, gone or failed. */
    List<Answer> update(ModelRef model, List<Order> orders) throws IOException;

    /** Looks at each instance and changes nothing: seen, gone or failed. */
    List<Answer> read(ModelRef model, List<Order> orders) throws IOException;

    /** Removes each instance and its volumes, however far its create got: gone, in progress or failed. */
    List<Answer> delete(ModelRef model, List<Target> targets) throws IOException;

    /** Those of the targets, of any number, that still have an instance or a volume. It lists and changes nothing. */
    List<Target> present(ModelRef model, List<Target> targets) throws IOException;

    ProviderFacts survey() throws IOException;

    /** What an instance has printed to its console, which is where its ssh host keys are learned. Empty if nothing. */
    default String console(String instanceId) throws IOException {
        return "";
    }

    @Override
    void close();
}
