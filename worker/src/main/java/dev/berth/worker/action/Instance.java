package dev.berth.worker.action;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instance that is up.
 *
 * @param hardware what was detected or chosen, where that says more than the constraints did
 * @param base the detected one, on an enlisted host
 */
public record Instance(
        String id,
        List<String> addresses,
        @Nullable Constraints hardware,
        @Nullable Base base) {
    public static Instance of(String id, List<String> addresses) {
        return new Instance(id, addresses, null, null);
    }
}
