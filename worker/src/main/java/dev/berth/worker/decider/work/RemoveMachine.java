package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.inventory.Targets;
import dev.berth.worker.decider.run.Abandoned;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import java.util.Optional;
import java.util.Set;

/** Removes a machine once its containers are gone, and its instance if Berth made it. */
public record RemoveMachine(MachineId machine, Set<Option> options) implements Work {
    public enum Option {
        /** Its containers and units go too. */
        FORCE,
        KEEP_INSTANCE,
        /** Then its host goes as well, if that was made for a unit and is left empty. */
        AND_VACANT_HOST,
        /** It undoes an atomic request: it goes on in a stopped run, and leaves to the sweep what it cannot delete. */
        UNDO
    }

    public RemoveMachine {
        options = Sets.immutableEnumSet(options);
    }

    @Override
    public Progress advance(Turn turn) {
        Machine found = turn.machines().find(machine);
        if (found == null) {
            return options.contains(Option.KEEP_INSTANCE)
                            && !turn.workspace()
                                    .abandoned()
                                    .isKept(turn.inventory().ref(), machine)
                    ? new Progress.Failed(Fault.of(
                            ErrorCode.MACHINE_NOT_FOUND,
                            machine.describe() + " was removed by another request before its instance could be kept"))
                    : Progress.DONE;
        }
        if (turn.held(machine) == null || found.state() != MachineState.REMOVING) {
            // Another step had it when this one was admitted, so what the gate saw then may have changed.
            Removals removals = new Removals(turn.run());
            StepRef holder = removals.holder(found);
            if (holder != null) {
                return new Progress.WaitFor(holder);
            }
            try {
                removals.checkAlone(found, options);
            } catch (Refusal refusal) {
                return new Progress.Failed(refusal.fault());
            }
            removals.claim(found, turn.ref());
            found = turn.machines().get(machine);
        }
        Optional<Machine> container = turn.machines().anyContainer(found);
        return container.isPresent() ? awaitRemovalOf(turn, container.get()) : delete(turn, found);
    }

    @Override
    public Progress answered(Turn turn, Answer answer) {
        Machine held = requireNonNull(turn.held(machine));
        boolean goesWithHost =
                machine.parent().map(host -> isBeingDestroyed(turn, host)).orElse(false);
        if (!(answer instanceof Answer.Gone) && !(answer instanceof Answer.Failed && goesWithHost)) {
            return Progress.unfinished(answer);
        }
        if (held.imported() == null) {
            Discard.abandoning(turn, held);
        }
        return forget(turn);
    }

    @Override
    public Fault failed(Turn turn, Fault fault) {
        Machine held = turn.held(machine);
        if (held == null) {
            return fault;
        }
        Status status = held.status();
        if (options.contains(Option.UNDO) && held.tenants().containers() == 0) {
            if (status.token() != null) {
                Discard.abandoning(turn, held);
            }
            turn.machines().forget(machine);
        } else if (turn.hasAsked()) {
            // The instance may be half gone, so the machine must not pass for running.
            turn.machines().setStatus(held, status.withStep(null).withTrouble(Status.Trouble.of(fault)));
        } else if (status.before() == MachineState.PENDING) {
            turn.machines().setStatus(held, status.released().withStep(turn.ref()));
            new CreateMachine(machine).failed(turn, fault);
        } else {
            turn.machines().setStatus(held, status.released());
        }
        return fault;
    }

    @Override
    public Role role() {
        return options.contains(Option.UNDO) ? Role.CLEAN_UP : Role.TASK;
    }

    @Override
    public boolean finishesOnceAsked() {
        return true;
    }

    private Progress delete(Turn turn, Machine held) {
        Status status = held.status();
        if (status.token() == null) {
            return forget(turn);
        }
        // Whatever an earlier try left of a failed machine is the sweep's already, so there is nothing to keep.
        boolean neverCameUp = status.instance() == null && status.before() != MachineState.PENDING;
        if (neverCameUp) {
            turn.workspace().runner().cleanUp(turn.run(), Discard.abandoning(turn, held));
            return forget(turn);
        }
        if (options.contains(Option.KEEP_INSTANCE)) {
            if (status.before() == MachineState.REMOVING) {
                turn.run()
                        .outline(outline ->
                                outline.noting("an earlier removal asked the provider to delete " + machine.describe()
                                        + ", which cannot be called back: check that its instance is still there"));
            }
            turn.workspace()
                    .abandoned()
                    .kept(turn.inventory().ref(), machine)
                    .set(new Abandoned.Kept(status.token(), turn.run().number()));
            return forget(turn);
        }
        return Progress.delete(Targets.of(turn.inventory(), held));
    }

    private Progress forget(Turn turn) {
        turn.machines().forget(machine);
        Optional<Machine> host = machine.parent().map(turn.machines()::get);
        return options.contains(Option.AND_VACANT_HOST)
                        && host.isPresent()
                        && new Removals(turn.run()).isVacant(host.get())
                ? new Progress.Become(new RemoveMachine(host.get().id(), options))
                : Progress.DONE;
    }

    private Progress awaitRemovalOf(Turn turn, Machine container) {
        Status status = container.status();
        if (status.state() == MachineState.REMOVING && turn.workspace().runs().isLive(status.step())) {
            return new Progress.WaitFor(requireNonNull(status.step()));
        }
        Status.Trouble trouble = status.trouble();
        return new Progress.Failed(Fault.of(
                ErrorCode.DEPENDENCY_FAILED,
                "machine " + machine + " still has " + container.id().describe()
                        + (trouble == null ? "" : ": " + trouble.fault().message())));
    }

    /** A container that cannot be reached goes anyway if a machine around it, made by Berth, is being deleted. */
    private static boolean isBeingDestroyed(Turn turn, MachineId id) {
        Machine host = turn.machines().get(id);
        StepRef step = host.status().step();
        if (step == null || !turn.workspace().runs().isLive(step) || host.state() != MachineState.REMOVING) {
            return false;
        }
        Work work = requireNonNull(turn.workspace().runs().find(step.run()))
                .step(step.step())
                .work();
        return work instanceof RemoveMachine removal
                && !removal.options.contains(Option.KEEP_INSTANCE)
                && host.status().token() != null
                && turn.machines().blueprint(host).spec().ssh() == null;
    }
}
