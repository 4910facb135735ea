package dev.berth.worker.decider.op;

import dev.berth.schemas.result.Result;

/** The words for what each op's items are there to do. */
final class Tasks {
    static final Result.Task CREATE_MACHINES = new Result.Task("create", "created", "machine");
    static final Result.Task REMOVE_MACHINES = new Result.Task("remove", "removed", "machine");
    static final Result.Task UNPROTECT_MACHINES = new Result.Task("unprotect", "unprotected", "machine");
    static final Result.Task UNPROTECT_RESOURCES = new Result.Task("unprotect", "unprotected", "resource");
    static final Result.Task RENEW_MACHINES = new Result.Task("renew", "renewed", "machine");
    static final Result.Task ADD_UNITS = new Result.Task("add", "added", "unit");
    static final Result.Task REMOVE_UNITS = new Result.Task("remove", "removed", "unit");

    private Tasks() {}
}
