package dev.berth.worker.decider.op;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.work.AwaitRun;

/** Stops the other request at once, and ends when that one has cleaned up. */
final class Cancel {
    private Cancel() {}

    static void compile(OpenRun run, Op.Cancel op) {
        OpenRun target = run.workspace().runs().get(run.heading().model(), op.request());
        if (target.hasEnded()) {
            run.outline(outline -> outline.saying("nothing to do: request " + op.request() + " has already ended"));
            return;
        }
        run.workspace()
                .runner()
                .stop(
                        target,
                        Fault.of(
                                ErrorCode.CANCELLED,
                                "cancelled by request " + run.heading().id()));
        Ops.say(run, "cancel", "cancelled", "request " + op.request());
        if (!target.hasEnded() && run.outline().model() != null) {
            run.add(new AwaitRun(target.number()), null);
        }
    }
}
