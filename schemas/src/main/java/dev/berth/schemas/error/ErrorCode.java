package dev.berth.schemas.error;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.text.Spelling;

/** Every cause that Berth reports. Programs match on the kebab-case spelling. */
public enum ErrorCode {
    INVALID_REQUEST(Kind.USER),
    LIMIT_EXCEEDED(Kind.USER),
    ID_REUSED(Kind.USER),
    UNAUTHORIZED(Kind.USER),
    FORBIDDEN(Kind.USER),
    NOT_FOUND(Kind.USER),
    MODEL_NOT_FOUND(Kind.USER),
    MODEL_EXISTS(Kind.USER),
    MODEL_REMOVING(Kind.USER),
    PROVIDER_NOT_FOUND(Kind.USER),
    REQUEST_NOT_FOUND(Kind.USER),
    REQUEST_RUNNING(Kind.USER),
    MACHINE_NOT_FOUND(Kind.USER),
    MACHINE_UNAVAILABLE(Kind.USER),
    MACHINE_IN_USE(Kind.USER),
    MACHINE_PROTECTED(Kind.USER),
    APPLICATION_NOT_FOUND(Kind.USER),
    UNIT_NOT_FOUND(Kind.USER),
    INVALID_MACHINE_ID(Kind.USER),
    INVALID_PLACEMENT(Kind.USER),
    INVALID_CONSTRAINTS(Kind.USER),
    INVALID_DISKS(Kind.USER),
    INVALID_BASE(Kind.USER),
    INVALID_MACHINE(Kind.USER),
    INVALID_BUNDLE(Kind.USER),
    DUPLICATE_URN(Kind.USER),
    CONFLICT(Kind.USER),
    POLICY_VIOLATION(Kind.USER),
    STACK_NOT_FOUND(Kind.USER),
    STALE_REVISION(Kind.USER),
    DESTROY_NOT_ALLOWED(Kind.USER),
    DRIFTED(Kind.EXTERNAL),
    UNSUPPORTED(Kind.USER),
    INSTANCE_CONFLICT(Kind.USER),
    OPERATION_BLOCKED(Kind.USER),
    CANCELLED(Kind.INTERRUPTED),
    ABORTED(Kind.INTERRUPTED),
    DEPENDENCY_FAILED(Kind.INTERRUPTED),
    TIMEOUT(Kind.INTERRUPTED),
    QUOTA_EXCEEDED(Kind.CAPACITY),
    OUT_OF_CAPACITY(Kind.CAPACITY),
    OVERLOADED(Kind.CAPACITY),
    UNAVAILABLE(Kind.EXTERNAL),
    PROVIDER_UNAVAILABLE(Kind.EXTERNAL),
    PROVIDER_REFUSED(Kind.USER),
    INTERNAL(Kind.INTERNAL);

    /** Whose doing a cause is. */
    public enum Kind {
        USER,
        INTERRUPTED,
        CAPACITY,
        EXTERNAL,
        INTERNAL
    }

    private final Kind kind;

    ErrorCode(Kind kind) {
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the same request may succeed later with nothing changed by its sender. */
    public boolean retryable() {
        return kind != Kind.USER && kind != Kind.INTERNAL;
    }

    @JsonValue
    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
