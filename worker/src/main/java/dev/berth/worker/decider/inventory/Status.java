package dev.berth.worker.decider.inventory;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.Token;
import org.jspecify.annotations.Nullable;

/**
 * Where a machine is in its life.
 *
 * @param before the state to go back to if its removal is called off before the provider is asked
 * @param step the step at work on it; no other acts on it until that one ends
 * @param token set from the first create until Berth knows that nothing carries it
 * @param generation how often it has been retried, each time with a new token and name
 */
public record Status(
        MachineState state,
        @Nullable MachineState before,
        @Nullable StepRef step,
        @Nullable Token token,
        int generation,
        @Nullable Instance instance,
        @Nullable Trouble trouble) {
    /** Why it failed; or, with {@code nextTryAt}, why its last attempts did. */
    public record Trouble(
            Fault fault, int attempts, @Nullable Long nextTryAt) {
        public static Trouble of(Fault fault) {
            return new Trouble(fault, 0, null);
        }
    }

    public static Status pending(StepRef creator) {
        return new Status(MachineState.PENDING, null, creator, null, 0, null, null);
    }

    public Status cameUp(Instance instance) {
        return new Status(Lifecycle.CAME_UP.after(state), null, null, token, generation, instance, null);
    }

    public Status didNotComeUp(Fault fault) {
        return new Status(
                Lifecycle.DID_NOT_COME_UP.after(state), null, null, token, generation, null, Trouble.of(fault));
    }

    public Status retried(StepRef creator) {
        return new Status(Lifecycle.RETRIED.after(state), null, creator, null, generation + 1, null, null);
    }

    public Status vanished() {
        return new Status(Lifecycle.VANISHED.after(state), null, null, token, generation, instance, null);
    }

    public Status claimed(StepRef remover) {
        return new Status(
                Lifecycle.CLAIMED_FOR_REMOVAL.after(state), state, remover, token, generation, instance, trouble);
    }

    public Status released() {
        return new Status(requireNonNull(before), null, null, token, generation, instance, trouble);
    }

    public Status withStep(@Nullable StepRef step) {
        return new Status(state, before, step, token, generation, instance, trouble);
    }

    public Status withToken(@Nullable Token token) {
        return new Status(state, before, step, token, generation, instance, trouble);
    }

    public Status withTrouble(@Nullable Trouble trouble) {
        return new Status(state, before, step, token, generation, instance, trouble);
    }

    /** How the instance is known to differ from the record. */
    public @Nullable Fault drift() {
        return trouble != null && trouble.fault().code() == ErrorCode.DRIFTED ? trouble.fault() : null;
    }

    /** A failed machine has no instance, so it takes none of the model's quota. */
    boolean occupies() {
        return state != MachineState.FAILED && before != MachineState.FAILED;
    }
}
