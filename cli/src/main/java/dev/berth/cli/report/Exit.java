package dev.berth.cli.report;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.summary.RequestState;

/** The exit statuses. */
public enum Exit {
    SUCCEEDED(0),
    FAILED(1),
    BAD_USAGE(2),
    PARTIAL(3),
    NOT_YET_KNOWN(4);

    private final int status;

    Exit(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }

    public static Exit of(RequestState state) {
        return switch (state) {
            case SUCCEEDED -> SUCCEEDED;
            case FAILED, REJECTED, CANCELLED -> FAILED;
            case PARTIAL -> PARTIAL;
            case ACCEPTED, RUNNING -> NOT_YET_KNOWN;
        };
    }

    /** For what was refused before it became a request: by its form, or by the state of things. */
    public static Exit of(ErrorCode refusal) {
        return refusal == ErrorCode.LIMIT_EXCEEDED || refusal.toString().startsWith("invalid-") ? BAD_USAGE : FAILED;
    }

    /** The status of two requests together. */
    public Exit and(Exit other) {
        if (this == other) {
            return this;
        }
        return this == NOT_YET_KNOWN || other == NOT_YET_KNOWN ? NOT_YET_KNOWN : PARTIAL;
    }
}
