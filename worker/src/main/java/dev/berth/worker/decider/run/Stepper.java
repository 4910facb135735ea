package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.run.OpenRun.Mark;
import dev.berth.worker.decider.run.Run.Stage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes one step from where it is to where its work says that it should be. */
final class Stepper {
    /** Long enough for an action to expire and for a call begun just before that to return. */
    private static final long SILENCE_MILLIS = Dispatcher.ACTION_LIFE_MILLIS + 30_000;

    /** How long a stopped run's clean-up may go without any sign of progress. */
    private static final long GRACE_MILLIS = 15_000;

    /** For how long "in progress" is such a sign for one step. A cloud takes minutes to terminate an instance. */
    private static final long PATIENCE_MILLIS = 300_000;

    private static final long FIRST_BACK_OFF_MILLIS = 250;
    private static final long LONGEST_BACK_OFF_MILLIS = 16_000;
    private static final Fault SILENCE = Fault.of(ErrorCode.PROVIDER_UNAVAILABLE, "no executor answered")
            .withHint("check that a worker serves this model's provider");

    private final Workspace workspace;
    private final Runner runner;

    Stepper(Workspace workspace, Runner runner) {
        this.workspace = workspace;
        this.runner = runner;
    }

    /** Whether beginning the step could take a place in the window. */
    boolean needsPlace(OpenRun run, int index) {
        Step step = run.step(index);
        return !step.ended()
                && !step.parked()
                && run.flight(index) == null
                && step.work().role() != Work.Role.BARRIER
                && !isDoomed(run, index, step);
    }

    /** Advances the step unless it is already on its way. */
    void begin(OpenRun run, int index) {
        Step step = run.step(index);
        if (!step.ended() && (isDoomed(run, index, step) || (!step.parked() && run.flight(index) == null))) {
            advance(run, index);
        }
    }

    void resume(OpenRun run, Flight flight) {
        if (flight.isResting()) {
            advance(run, flight.step());
        } else {
            follow(run, flight.step(), new Progress.Retry(SILENCE));
        }
    }

    void advance(OpenRun run, int index) {
        workspace.blame(run.number());
        Step step = run.step(index);
        if (isDoomed(run, index, step)) {
            fail(run, index, explain(run, index, requireNonNull(run.stop())));
        } else {
            follow(
                    run,
                    index,
                    dependencies(run, step).orElseGet(() -> step.work().advance(turn(run, index))));
        }
    }

    void answer(OpenRun run, int index, Answer answer) {
        workspace.blame(run.number());
        follow(run, index, run.step(index).work().answered(turn(run, index), answer));
    }

    void fail(OpenRun run, int index, Fault fault) {
        boolean broken = run.stage() == Stage.BROKEN;
        end(run, index, broken ? fault : run.step(index).work().failed(turn(run, index), fault));
        if (run.outline().atomic()) {
            runner.stop(run, RunReport.aborted());
        }
    }

    void extendGrace(OpenRun run) {
        if (run.stage() != Stage.RUNNING) {
            run.marks().set(Mark.DEADLINE, workspace.now() + GRACE_MILLIS);
        }
    }

    private static boolean isDoomed(OpenRun run, int index, Step step) {
        Work work = step.work();
        return switch (run.stage()) {
            case WAITING, RUNNING -> false;
            case STOPPING -> work.role() == Work.Role.TASK && !(work.finishesOnceAsked() && run.flight(index) != null);
            case GIVING_UP -> work.role() != Work.Role.BARRIER;
            case BROKEN, ENDED -> true;
        };
    }

    private static Optional<Progress> dependencies(OpenRun run, Step step) {
        for (int index : step.after()) {
            Step earlier = run.step(index);
            Fault cause = earlier.fault();
            if (!earlier.ended()) {
                return Optional.of(new Progress.WaitFor(new StepRef(run.number(), index)));
            }
            if (cause != null) {
                MachineId machine = earlier.work().machine();
                return Optional.of(new Progress.Failed(
                        cause.code() == ErrorCode.DEPENDENCY_FAILED || isPartOf(earlier, step)
                                ? cause
                                : Fault.of(
                                        ErrorCode.DEPENDENCY_FAILED,
                                        "skipped, since " + (machine == null ? "an earlier step" : machine.describe())
                                                + " failed: " + cause.message())));
            }
        }
        return Optional.empty();
    }

    /** A step with no item of its own that makes the machine of another's item fails that item in its own words. */
    private static boolean isPartOf(Step earlier, Step step) {
        return earlier.subject() == null
                && step.subject() != null
                && Objects.equals(step.subject().machine(), earlier.work().machine());
    }

    private void follow(OpenRun run, int index, Progress progress) {
        long now = workspace.now();
        if (progress instanceof Progress.Done) {
            end(run, index, null);
        } else if (progress instanceof Progress.Failed failed) {
            fail(run, index, failed.fault());
        } else if (progress instanceof Progress.WaitFor wait) {
            park(run, index, wait.step());
        } else if (progress instanceof Progress.Become next) {
            land(run, index);
            run.setStep(index, run.step(index).doing(next.work()));
            advance(run, index);
        } else if (progress instanceof Progress.Later later) {
            Flight flight = takeOff(run, index);
            run.flights().put(index, flight.resting(now + later.delay().toMillis(), later.waitingFor()));
            if (now - flight.since() < PATIENCE_MILLIS) {
                extendGrace(run);
            }
            if (flight.failures() > 0) {
                showTrouble(run, index, null);
            }
        } else if (progress instanceof Progress.Retry retry) {
            Flight flight = takeOff(run, index);
            long until =
                    now + Math.min(LONGEST_BACK_OFF_MILLIS, FIRST_BACK_OFF_MILLIS << Math.min(flight.failures(), 16));
            run.flights().put(index, flight.backingOff(until));
            showTrouble(run, index, new Status.Trouble(retry.cause(), flight.failures() + 1, until));
        } else {
            ask(run, index, progress);
        }
    }

    private void ask(OpenRun run, int index, Progress call) {
        String provider = run.inventory().ref().provider();
        if (!workspace.settings().providers().containsKey(provider)) {
            fail(run, index, DeciderSettings.missingProvider(provider));
            return;
        }
        int attempt = (int) run.marks().next(Mark.ATTEMPTS) + 1;
        Flight flight = takeOff(run, index).asking(attempt, workspace.now() + SILENCE_MILLIS);
        run.flights().put(index, flight);
        workspace.dispatcher().send(run, flight, call);
    }

    private void end(OpenRun run, int index, @Nullable Fault fault) {
        land(run, index);
        StepRef waiter = run.step(index).firstWaiter();
        run.end(index, fault);
        extendGrace(run);
        runner.stir(run);
        // The list runs from the latest waiter to the first. After a long stop it can lead to a run that has been
        // forgotten, and those beyond that one are long past their deadlines.
        Deque<StepRef> waiters = new ArrayDeque<>();
        while (waiter != null && workspace.runs().find(waiter.run()) != null) {
            waiters.push(waiter);
            waiter = runOf(waiter).step(waiter.step()).nextWaiter();
        }
        waiters.forEach(this::wake);
    }

    private void park(OpenRun run, int index, StepRef awaited) {
        land(run, index);
        OpenRun other = runOf(awaited);
        Step target = other.step(awaited.step());
        run.setStep(index, run.step(index).parkedBefore(target.firstWaiter()));
        other.setStep(awaited.step(), target.awaitedBy(new StepRef(run.number(), index)));
    }

    private void wake(StepRef waiter) {
        OpenRun run = runOf(waiter);
        Step step = run.step(waiter.step());
        if (!step.ended()) {
            run.setStep(waiter.step(), step.woken());
            run.expedite(waiter.step());
            runner.stir(run);
        }
    }

    private Flight takeOff(OpenRun run, int index) {
        return run.flights().computeIfAbsent(index, absent -> {
            workspace.window(run.heading().model()).occupy(1);
            return new Flight(index, 0, 0, workspace.now(), 0, null);
        });
    }

    private void land(OpenRun run, int index) {
        if (run.flights().remove(index) != null) {
            workspace.window(run.heading().model()).occupy(-1);
        }
    }

    private void showTrouble(OpenRun run, int index, Status.@Nullable Trouble trouble) {
        Machine machine = heldBy(run, index);
        if (machine != null) {
            run.inventory().machines().setStatus(machine, machine.status().withTrouble(trouble));
        }
    }

    /** A time-out says what the step was held up by. */
    private Fault explain(OpenRun run, int index, Fault stop) {
        Flight flight = run.flight(index);
        if (stop.code() != ErrorCode.TIMEOUT || flight == null || run.stage() == Stage.BROKEN) {
            return stop;
        }
        Machine machine = heldBy(run, index);
        Status.Trouble trouble = machine == null ? null : machine.status().trouble();
        String cause = trouble != null && flight.failures() > 0
                ? "; the last attempt failed: " + trouble.fault().message()
                : ", waiting for " + requireNonNullElse(flight.waitingFor(), "the provider to answer");
        return stop.withMessage(stop.message() + cause);
    }

    private @Nullable Machine heldBy(OpenRun run, int index) {
        MachineId id = run.step(index).work().machine();
        return id == null ? null : turn(run, index).held(id);
    }

    private OpenRun runOf(StepRef step) {
        return requireNonNull(workspace.runs().find(step.run()));
    }

    private Turn turn(OpenRun run, int index) {
        return new Turn(workspace, run, index);
    }
}
