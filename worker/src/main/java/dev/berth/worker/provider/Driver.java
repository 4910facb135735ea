package dev.berth.worker.provider;

import dev.berth.worker.action.Answer;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Provider.Order;
import java.io.IOException;
import java.util.List;

/** The calls of {@link Provider}, for a back end that takes one machine at a time. Any may throw {@link NotYet}. */
public interface Driver {
    Answer create(ModelRef model, Order order) throws IOException;

    Answer update(ModelRef model, Order order) throws IOException;

    Answer read(ModelRef model, Order order) throws IOException;

    Answer delete(ModelRef model, Target target) throws IOException;

    List<Target> present(ModelRef model, List<Target> targets) throws IOException;

    /** Closes the connections that it keeps. */
    default void close() {}

    /** Where a machine sees one of its disks. */
    static String mountPoint(int index) {
        return "/mnt/disk" + index;
    }
}
