package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNull;

import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.state.Timers;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs of one model that wait, in order, for the same thing. Only the first keeps checking; it wakes the next. */
public final class WaitingLine {
    private final Workspace workspace;
    private final String name;
    private final Table<Long> waiting;

    public WaitingLine(Workspace workspace, String model, String name) {
        this.workspace = workspace;
        this.name = name;
        this.waiting = new Table<>(workspace.draft(), "line/" + model + "/" + name, Long.class, 128);
    }

    private static WaitingLine of(OpenRun run) {
        return new WaitingLine(run.workspace(), run.heading().model(), requireNonNull(run.line()));
    }

    public @Nullable Long head() {
        Table.Row<Long> first = waiting.first();
        return first == null ? null : first.number();
    }

    private boolean isHead(OpenRun run) {
        return Objects.equals(head(), run.number());
    }

    /** Takes the run out of any other line. One that is first is checked again after the delay. */
    public void join(OpenRun run, Duration recheckIn) {
        if (!name.equals(run.line())) {
            leave(run);
            run.setLine(name);
            waiting.put(run.number(), run.number());
        }
        long deadline = run.marks().get(OpenRun.Mark.DEADLINE);
        long at = isHead(run) ? Math.min(deadline, workspace.now() + recheckIn.toMillis()) : deadline;
        workspace.timers().set(Timers.ofRun(run.number()), at);
    }

    static void leave(OpenRun run) {
        if (run.line() == null) {
            return;
        }
        WaitingLine line = of(run);
        boolean wasHead = line.isHead(run);
        line.waiting.remove(run.number());
        run.setLine(null);
        Long next = line.head();
        if (wasHead && next != null) {
            run.workspace().timers().set(Timers.ofRun(next), run.workspace().now());
        }
    }
}
