package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.text.Durations;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Ticket;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.run.OpenRun.Mark;
import dev.berth.worker.decider.run.Run.Stage;
import dev.berth.worker.decider.state.Timers;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Throughput;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves runs through their stages, and decides whose steps go next. {@link Stepper} moves the steps themselves. */
public final class Runner {
    /** Bounds one decision, and so one transaction. What is left goes on from a timer that is due at once. */
    private static final int STEPS_PER_DECISION = 4096;

    private static final int ANNOUNCED_AT_ONCE = 1024;
    private static final long ANNOUNCE_DELAY_MILLIS = 2000;
    private static final long ANNOUNCE_PAUSE_MILLIS = 250;
    private static final Throughput ONE_AT_A_TIME = new Throughput(1, 1, 1, 0);

    private final Workspace workspace;
    private final Stepper stepper;
    private final Set<OpenRun> stirred = new LinkedHashSet<>();
    private final Set<OpenRun> moved = new LinkedHashSet<>();
    private int budget = STEPS_PER_DECISION;

    Runner(Workspace workspace) {
        this.workspace = workspace;
        this.stepper = new Stepper(workspace, this);
    }

    /** Starts a run that its op has filled with steps. */
    public void start(OpenRun run) {
        run.moveTo(Stage.RUNNING, null);
        run.report().announce(RequestState.RUNNING);
        holdBackPublication(run);
        stir(run);
    }

    /** Ends a run that never got steps: a rejection, a dry run, or one stopped while it waited. Its id is left free. */
    public void conclude(OpenRun run, List<Item> items, List<Fault> faults, boolean rejected) {
        workspace.runs().releaseId(run.heading());
        workspace.runs().op(run.number()).set(null);
        run.report().conclude(items, faults, rejected);
        close(run);
    }

    /** Fails whatever the run has left, and lets it clean up. */
    public void stop(OpenRun run, Fault reason) {
        if (run.stage() == Stage.WAITING) {
            run.moveTo(Stage.STOPPING, reason);
            conclude(run, List.of(), List.of(reason), false);
        } else if (run.stage() == Stage.RUNNING) {
            wind(run, Stage.STOPPING, reason);
        }
    }

    /** Ends a run without running its steps' code, which has thrown. */
    public void breakOff(OpenRun run, Fault reason) {
        if (run.stage() == Stage.WAITING) {
            stop(run, reason);
        } else if (!run.hasEnded()) {
            wind(run, Stage.BROKEN, reason);
        }
    }

    /** Fails one step of any run. */
    public void interrupt(StepRef step, Fault reason) {
        stepper.fail(requireNonNull(workspace.runs().find(step.run())), step.step(), reason);
    }

    /** Adds clean-up to a run and begins it at once, in the place that the step that needs it is giving up. */
    public void cleanUp(OpenRun run, Work work) {
        stepper.advance(run, run.add(work, null));
    }

    /** Returns false, having changed nothing, if the outcome is not for an attempt that is still awaited. */
    public boolean accept(Outcome outcome) {
        Ticket ticket = outcome.ticket();
        OpenRun run = workspace.runs().find(ticket.run());
        Flight flight = run == null ? null : run.flight(ticket.step());
        if (run == null || flight == null || flight.attempt() != ticket.attempt()) {
            return false;
        }
        stepper.answer(run, ticket.step(), outcome.answer());
        stir(run);
        return true;
    }

    /** Does whatever the run's timer was set for. */
    public void wake(OpenRun run) {
        long now = workspace.now();
        if (run.marks().get(Mark.DEADLINE) <= now) {
            if (run.stage() == Stage.RUNNING || run.stage() == Stage.WAITING) {
                stop(run, timedOut(run));
            } else if (run.stage() == Stage.STOPPING) {
                wind(run, Stage.GIVING_UP, timedOut(run));
            }
        }
        for (Flight flight : List.copyOf(run.flights().values())) {
            if (flight.dueAt() <= now && flight.equals(run.flight(flight.step()))) {
                stepper.resume(run, flight);
            }
        }
        long announceAt = run.marks().get(Mark.ANNOUNCE_AT);
        if (announceAt != 0 && announceAt <= now) {
            announceMore(run);
        }
        stir(run);
    }

    /** Lets a run that has just taken on many machines publish them by and by. */
    public void holdBackPublication(OpenRun run) {
        if (run.size() > ANNOUNCED_AT_ONCE && run.inventory().machines().holdBack(run.number(), ANNOUNCED_AT_ONCE)) {
            run.marks().set(Mark.ANNOUNCE_AT, workspace.now() + ANNOUNCE_DELAY_MILLIS);
        }
    }

    void stir(OpenRun run) {
        stirred.add(run);
        moved.add(run);
    }

    /** Advances all that can be advanced within the window and the budget, and sets the timers. */
    void settle() {
        if (moved.isEmpty()) {
            return;
        }
        // Steps only ever wait for others of the same model, so one decision has one window.
        Window window = workspace.window(moved.iterator().next().heading().model());
        long passedOver = 0;
        while (true) {
            for (OpenRun run = nextStirred(); run != null; run = nextStirred()) {
                takeTurn(run, 0, window);
            }
            OpenRun next = window.next(workspace.runs());
            if (next == null || passedOver >= window.queued()) {
                break;
            }
            moved.add(next);
            int allowance = window.allowance(next, throughput(next));
            if (budget <= 0 || (allowance == 0 && next.flights().isEmpty())) {
                break;
            }
            window.dequeue(next);
            takeTurn(next, allowance, window);
            passedOver = allowance == 0 ? passedOver + 1 : 0;
        }
        moved.forEach(this::setTimer);
    }

    private @Nullable OpenRun nextStirred() {
        OpenRun run = Iterables.getFirst(stirred, null);
        stirred.remove(run);
        return run;
    }

    private void takeTurn(OpenRun run, int allowance, Window window) {
        if (run.hasEnded()) {
            return;
        }
        long limit = run.flights().size() + (long) allowance;
        int index = run.peek();
        while (index >= 0 && budget > 0 && (run.flights().size() < limit || !stepper.needsPlace(run, index))) {
            budget--;
            run.take();
            stepper.begin(run, index);
            index = run.peek();
        }
        if (run.settled() == run.size()) {
            run.report().finish();
            close(run);
        } else if (index >= 0) {
            window.enqueue(run);
        }
    }

    private void close(OpenRun run) {
        run.moveTo(Stage.ENDED, null);
        run.forgetWoken();
        workspace.window(run.heading().model()).runEnded();
        workspace.timers().set(Timers.ofRun(run.number()), Timers.NEVER);
    }

    /** Moves to a later stage, and goes over the unfinished steps again in its light. */
    private void wind(OpenRun run, Stage stage, Fault reason) {
        run.moveTo(stage, reason);
        stepper.extendGrace(run);
        run.forgetWoken();
        run.marks().set(Mark.CURSOR, run.settled());
        List.copyOf(run.flights().keySet()).forEach(index -> stepper.begin(run, index));
        stir(run);
    }

    private void announceMore(OpenRun run) {
        int from = Math.max(run.settled(), (int) run.marks().get(Mark.ANNOUNCED));
        int to = Math.min(run.size(), from + STEPS_PER_DECISION);
        for (int index = from; index < to; index++) {
            MachineId machine = run.step(index).work().machine();
            if (machine != null && !run.step(index).ended()) {
                run.inventory().machines().publish(machine);
            }
        }
        run.marks().set(Mark.ANNOUNCED, to);
        run.marks().set(Mark.ANNOUNCE_AT, to == run.size() ? 0 : workspace.now() + ANNOUNCE_PAUSE_MILLIS);
    }

    private void setTimer(OpenRun run) {
        if (run.hasEnded()) {
            return;
        }
        long at = budget <= 0 && run.peek() >= 0 ? workspace.now() : run.marks().get(Mark.DEADLINE);
        for (Flight flight : run.flights().values()) {
            at = Math.min(at, flight.dueAt());
        }
        long announceAt = run.marks().get(Mark.ANNOUNCE_AT);
        workspace.timers().set(Timers.ofRun(run.number()), announceAt == 0 ? at : Math.min(at, announceAt));
    }

    private Throughput throughput(OpenRun run) {
        ProviderRules rules =
                workspace.settings().providers().get(run.inventory().ref().provider());
        return rules == null ? ONE_AT_A_TIME : rules.throughput();
    }

    private static Fault timedOut(OpenRun run) {
        return Fault.of(
                ErrorCode.TIMEOUT,
                "timed out after " + Durations.format(run.heading().timeout()));
    }
}
