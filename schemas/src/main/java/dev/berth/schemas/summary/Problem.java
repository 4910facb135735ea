package dev.berth.schemas.summary;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import org.jspecify.annotations.Nullable;

/** An RFC 9457 problem: the answer to what is not a request, or to a call that cannot be served. */
public record Problem(
        String title,
        int status,
        String detail,
        ErrorCode code,
        @Nullable String field,
        @Nullable String hint,
        @Nullable String id,
        @Nullable String model) {
    public Fault fault() {
        return new Fault(code, detail, hint, field, null);
    }
}
