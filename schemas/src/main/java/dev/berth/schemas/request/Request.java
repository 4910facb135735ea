package dev.berth.schemas.request;

import dev.berth.schemas.text.Names;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One op on one model, under an id that makes it safe to send again. On the wire the op's fields sit beside these. */
public record Request(
        String id,
        String model,
        @Nullable String manager,
        @Nullable Duration timeout,
        boolean dryRun,
        Op op) {
    public Request {
        Names.REQUEST.check("id", id);
        Names.MODEL.check("model", model);
        if (manager != null) {
            Names.MANAGER.check("manager", manager);
        }
        Fields.within("timeout", timeout, Limits.MAX_TIMEOUT);
    }

    public static Request of(String id, String model, Op op) {
        return new Request(id, model, null, null, false, op);
    }
}
