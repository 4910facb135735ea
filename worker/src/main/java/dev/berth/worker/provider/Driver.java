package dev.berth.worker.provider;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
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

    /** A create of an imported instance: it is never made, only brought in line. */
    default Answer adopt(ModelRef model, Order order) throws IOException {
        Answer answer = update(model, order);
        if (answer instanceof Answer.Gone) {
            throw new Refusal(
                    ErrorCode.NOT_FOUND, "instance \"" + order.target().imported() + "\" not found");
        }
        return answer;
    }
}
