package dev.berth.worker.decider.run;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.Target;
import dev.berth.worker.decider.inventory.StepRef;
import java.time.Duration;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What a step wants next. */
public sealed interface Progress {
    Progress DONE = new Done();

    record Done() implements Progress {}

    record Failed(Fault fault) implements Progress {}

    /** Advance it again when that step has ended. */
    record WaitFor(StepRef step) implements Progress {}

    /** Advance it again after a while. */
    record Later(Duration delay, String waitingFor) implements Progress {}

    /** Advance it again after a back-off. */
    record Retry(Fault cause) implements Progress {}

    /** Carry on as other work, under the same item. */
    record Become(Work work) implements Progress {}

    /** Have the provider create the machine. Its token is chosen when the decision's launches are known. */
    record Launch(MachineId machine) implements Progress {}

    /** Make any other call. The function is given the specification's position in the action. */
    record Ask(IntFunction<Call> call, @Nullable MachineSpec spec) implements Progress {}

    static Progress delete(Target target) {
        return new Ask(none -> new Call.Delete(target), null);
    }

    /** For any answer but the one that the work was hoping for. */
    static Progress unfinished(Answer answer) {
        if (answer instanceof Answer.InProgress wait) {
            return new Later(wait.askAgainIn(), wait.waitingFor());
        }
        if (answer instanceof Answer.Failed failure) {
            return failure.isTransient() ? new Retry(failure.fault()) : new Failed(failure.fault());
        }
        return new Failed(Fault.of(ErrorCode.INTERNAL, "the provider answered out of turn: " + answer));
    }
}
