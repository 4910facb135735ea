package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.state.Counters;
import dev.berth.worker.decider.state.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run while one decision works on it. Ops add steps to it, and the runner moves them along. */
public final class OpenRun {
    /** The run's counters, positions and times. */
    public enum Mark {
        STEPS,
        /** The next step to begin. */
        CURSOR,
        /** Every step before this one has ended. */
        SETTLED,
        WOKEN,
        ITEMS,
        FAILED_ITEMS,
        CHUNKS,
        ATTEMPTS,
        DEADLINE,
        /** 1 while it is in the window's queue. */
        QUEUED,
        ANNOUNCED,
        ANNOUNCE_AT,
        RETRIED_BY
    }

    private final Workspace workspace;
    private final Heading heading;
    private final Counters<Mark> marks;
    private final Map<Integer, Flight> flights = new LinkedHashMap<>();
    private final Table<Step> steps;
    private final Table<Integer> woken;
    private final RunReport report;
    private Outline outline;
    private Run.Stage stage;
    private @Nullable String line;
    private @Nullable Fault stop;
    private @Nullable Inventory inventory;

    OpenRun(Workspace workspace, Run stored) {
        this.workspace = workspace;
        heading = stored.heading();
        outline = stored.outline();
        stage = stored.stage();
        line = stored.line();
        stop = stored.stop();
        marks = new Counters<>(Mark.class, stored.marks());
        stored.flights().forEach(flight -> flights.put(flight.step(), flight));
        steps = new Table<>(workspace.draft(), "steps/" + heading.number(), Step.class, 64);
        woken = new Table<>(workspace.draft(), "woken/" + heading.number(), Integer.class, 256);
        report = new RunReport(this);
    }

    public Workspace workspace() {
        return workspace;
    }

    public Heading heading() {
        return heading;
    }

    public long number() {
        return heading.number();
    }

    public Outline outline() {
        return outline;
    }

    public void outline(UnaryOperator<Outline> change) {
        outline = change.apply(outline);
    }

    public Run.Stage stage() {
        return stage;
    }

    public boolean hasEnded() {
        return stage == Run.Stage.ENDED;
    }

    /** The line that it is waiting in. */
    public @Nullable String line() {
        return line;
    }

    void setLine(@Nullable String line) {
        this.line = line;
    }

    /** Why it was stopped short, if it was. */
    public @Nullable Fault stop() {
        return stop;
    }

    public Counters<Mark> marks() {
        return marks;
    }

    public RunReport report() {
        return report;
    }

    public Inventory inventory() {
        if (inventory == null) {
            inventory = workspace.inventory(requireNonNull(outline.model()));
        }
        return inventory;
    }

    /** The step that the next {@link #add} will make. */
    public StepRef nextStep() {
        return new StepRef(number(), size());
    }

    public int add(Work work, @Nullable Subject subject) {
        return add(work, subject, List.of());
    }

    public int add(Work work, @Nullable Subject subject, List<Integer> after) {
        int index = (int) marks.next(Mark.STEPS);
        steps.put(index, Step.of(work, subject, subject == null ? 0 : (int) marks.next(Mark.ITEMS), after));
        return index;
    }

    /** Adds an item that a check has already failed. The work is what a {@code retry} would start from. */
    public void refuse(Work work, Subject subject, Fault fault) {
        end(add(work, subject), fault);
    }

    /** Adds an item that needs nothing done. */
    public void succeed(Work work, Subject subject) {
        end(add(work, subject), null);
    }

    /** Puts a step ahead of the cursor and of any barrier: one that was waiting, or was added while the run is under way. */
    public void expedite(int index) {
        marks.add(Mark.WOKEN, 1);
        woken.append(index);
    }

    /** Changes what a step's item will say. */
    public void describe(int index, UnaryOperator<Subject> change) {
        Step step = step(index);
        steps.put(index, step.about(change.apply(requireNonNull(step.subject()))));
    }

    /** Stores what a {@code retry} must check afresh: the items that never got a machine, or else the whole op. */
    public void leaveForRetry(@Nullable Op op) {
        workspace.runs().op(number()).set(op);
    }

    public int size() {
        return (int) marks.get(Mark.STEPS);
    }

    public Step step(int index) {
        return requireNonNull(steps.get(index));
    }

    public Stream<Step> steps() {
        return steps.values();
    }

    public void dropSteps() {
        steps.clear();
    }

    void setStep(int index, Step step) {
        steps.put(index, step);
    }

    void end(int index, @Nullable Fault fault) {
        Step step = step(index).ended(fault);
        steps.put(index, step);
        report.stepEnded(step);
    }

    void moveTo(Run.Stage next, @Nullable Fault reason) {
        WaitingLine.leave(this);
        stage = next;
        stop = stop == null ? reason : stop;
    }

    void knownStepless() {
        steps.knownEmpty();
    }

    void forgetWoken() {
        if (marks.get(Mark.WOKEN) > 0) {
            marks.set(Mark.WOKEN, 0);
            woken.clear();
        }
    }

    Map<Integer, Flight> flights() {
        return flights;
    }

    @Nullable
    Flight flight(int index) {
        return flights.get(index);
    }

    /** The first step that has not ended, or the number of steps if all have. */
    int settled() {
        int settled = (int) marks.get(Mark.SETTLED);
        while (settled < size() && step(settled).ended()) {
            settled++;
        }
        marks.set(Mark.SETTLED, settled);
        return settled;
    }

    /** The step to advance next, or -1 if all that are left are in flight or waiting. */
    int peek() {
        Table.Row<Integer> first = firstWoken();
        if (first != null) {
            return first.value();
        }
        int cursor = (int) marks.get(Mark.CURSOR);
        return cursor == size() || (step(cursor).work().role() == Work.Role.BARRIER && settled() < cursor)
                ? -1
                : cursor;
    }

    /** Moves past the step that {@link #peek} gave. */
    void take() {
        Table.Row<Integer> first = firstWoken();
        if (first == null) {
            marks.add(Mark.CURSOR, 1);
        } else {
            marks.add(Mark.WOKEN, -1);
            woken.remove(first.number());
        }
    }

    private Table.@Nullable Row<Integer> firstWoken() {
        return marks.get(Mark.WOKEN) == 0 ? null : woken.first();
    }

    Run snapshot() {
        return new Run(heading, outline, stage, line, stop, marks.snapshot(), List.copyOf(flights.values()));
    }
}
