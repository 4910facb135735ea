package dev.berth.worker.decider.run;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Timers;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The partition's runs, and the ids that they hold. */
public final class Runs {
    /** A request id in use: by which run, and for what content. */
    public record Claim(long run, String fingerprint) {}

    private final Workspace workspace;
    private final Map<Long, OpenRun> opened = new LinkedHashMap<>();

    Runs(Workspace workspace) {
        this.workspace = workspace;
    }

    public long nextNumber() {
        return workspace.counters().get(Workspace.Count.LAST_RUN) + 1;
    }

    /** Starts a run, or returns it if it has been waiting. */
    public OpenRun begin(Heading heading) {
        OpenRun waiting = heading.number() < nextNumber() ? find(heading.number()) : null;
        if (waiting != null) {
            return waiting;
        }
        workspace.counters().set(Workspace.Count.LAST_RUN, heading.number());
        workspace.timers().setNoLaterThan(Timers.EXPIRY, heading.acceptedAt() + Limits.ID_MEMORY.toMillis());
        workspace.window(heading.model()).runOpened();
        OpenRun run =
                new OpenRun(workspace, new Run(heading, Outline.BLANK, Run.Stage.WAITING, null, null, null, List.of()));
        run.marks()
                .set(
                        OpenRun.Mark.DEADLINE,
                        heading.acceptedAt() + heading.timeout().toMillis());
        workspace.draft().knownAbsent(key(heading.number()));
        workspace.draft().knownAbsent(opKey(heading.number()));
        run.knownStepless();
        opened.put(heading.number(), run);
        return run;
    }

    public @Nullable OpenRun find(long number) {
        return opened.computeIfAbsent(number, absent -> {
            Run stored = workspace.draft().get(key(number));
            return stored == null ? null : new OpenRun(workspace, stored);
        });
    }

    /** The run that holds the id. */
    public OpenRun get(String model, String id) {
        Claim claim = claim(model, id).get();
        if (claim == null) {
            throw Fault.of(ErrorCode.REQUEST_NOT_FOUND, "request \"" + id + "\" not found, or it was rejected")
                    .withField("request")
                    .withHint("see the model's requests with: berth requests -m " + model)
                    .refusal();
        }
        return requireNonNull(find(claim.run()));
    }

    public Draft.Cell<Claim> claim(String model, String id) {
        return workspace.draft().cell(Key.of(Claim.class, "id/" + model + "/" + id));
    }

    void releaseId(Heading heading) {
        Draft.Cell<Claim> cell = claim(heading.model(), heading.id());
        Claim claim = cell.get();
        if (claim != null && claim.run() == heading.number()) {
            cell.set(null);
        }
    }

    /** The op of a waiting run; or, of one that has been checked, what a {@code retry} must check again. */
    public Draft.Cell<Op> op(long run) {
        return workspace.draft().cell(opKey(run));
    }

    /** Whether the step exists and has not ended. */
    public boolean isLive(@Nullable StepRef step) {
        OpenRun run = step == null ? null : find(step.run());
        return step != null
                && run != null
                && !run.hasEnded()
                && !run.step(step.step()).ended();
    }

    public void forget(OpenRun run) {
        releaseId(run.heading());
        run.dropSteps();
        op(run.number()).set(null);
        workspace.draft().delete(key(run.number()));
        opened.remove(run.number());
    }

    Collection<OpenRun> opened() {
        return opened.values();
    }

    void save() {
        opened.values().forEach(run -> workspace.draft().put(key(run.number()), run.snapshot()));
    }

    private static Key<Op> opKey(long run) {
        return Key.of(Op.class, "op/" + run);
    }

    private static Key<Run> key(long number) {
        return Key.of(Run.class, "run/" + number);
    }
}
