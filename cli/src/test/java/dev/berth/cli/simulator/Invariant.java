package dev.berth.cli.simulator;

import com.google.common.base.Strings;

/** What must hold whatever goes wrong. */
enum Invariant {
    /** Each try at a machine has one token, and every call for a token asks for the same thing. */
    ONE_INSTANCE_PER_TRY,
    /** No delete reaches an instance that is foreign, kept, or a wanted machine's. */
    NOTHING_WANTED_IS_DELETED,
    /** A machine goes only if a request or its lease says so, and never while it is protected. */
    REMOVED_ONLY_ON_REQUEST,
    RUNNING_MEANS_IT_EXISTS,
    STALE_OUTCOMES_CHANGE_NOTHING,
    QUOTAS_HOLD,
    COUNTS_ADD_UP,
    AN_ID_RUNS_ONCE,
    THE_DECIDER_NEVER_THROWS,

    // The rest hold once the faults have stopped and all is quiet.
    EVERY_REQUEST_ENDS,
    NO_ORPHANS,
    LEASES_END,
    A_MODEL_CAN_BE_DESTROYED,
    EVERYTHING_EXPIRES;

    /** The message is a template with a {@code %s} for each detail. */
    void check(boolean holds, String message, Object... details) {
        if (!holds) {
            throw new AssertionError(this + ": " + Strings.lenientFormat(message, details));
        }
    }
}
