package dev.berth.worker.action;

import java.util.List;

/**
 * One record of a provider's actions topic: calls for one model.
 *
 * @param notAfter in epoch milliseconds. A call that has not begun by then is dropped, so a replay cannot bring back
 *     a removed machine.
 */
public record Action(ModelRef model, long notAfter, List<MachineSpec> specs, List<Task> tasks) {
    public record Task(Ticket ticket, Call call) {}
}
