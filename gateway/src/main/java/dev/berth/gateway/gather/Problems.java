package dev.berth.gateway.gather;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.summary.Problem;
import io.netty.handler.codec.http.HttpResponseStatus;
import org.jspecify.annotations.Nullable;

/** The RFC 9457 problem for each fault. */
public final class Problems {
    private Problems() {}

    public static Problem of(Fault fault, @Nullable RequestName request) {
        return of(status(fault.code()), fault, request);
    }

    public static Problem of(int status, Fault fault, @Nullable RequestName request) {
        return new Problem(
                HttpResponseStatus.valueOf(status).reasonPhrase(),
                status,
                fault.message(),
                fault.code(),
                fault.field(),
                fault.hint(),
                request == null ? null : request.id(),
                request == null ? null : request.model());
    }

    public static Problem idReused(RequestName request) {
        return of(
                Fault.of(ErrorCode.ID_REUSED, "the id " + request.id() + " belongs to a request with other content")
                        .withField("id")
                        .withHint("use a new id, or see the first request with: berth request " + request.id() + " -m "
                                + request.model()),
                request);
    }

    private static int status(ErrorCode code) {
        return switch (code) {
            case UNAUTHORIZED -> 401;
            case FORBIDDEN -> 403;
            case NOT_FOUND, MODEL_NOT_FOUND, REQUEST_NOT_FOUND, MACHINE_NOT_FOUND, APPLICATION_NOT_FOUND -> 404;
            case LIMIT_EXCEEDED -> 413;
            case ID_REUSED -> 422;
            case OVERLOADED, UNAVAILABLE -> 503;
            case INTERNAL -> 500;
            default -> 400;
        };
    }
}
