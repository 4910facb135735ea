package dev.berth.worker.decider;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.inventory.Model;
import dev.berth.worker.decider.op.Ops;
import dev.berth.worker.decider.run.Heading;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Outline;
import dev.berth.worker.decider.run.Runs;
import dev.berth.worker.decider.run.WaitingLine;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.decider.work.Deferral;
import dev.berth.worker.decider.work.Rejection;
import dev.berth.worker.decider.work.Surveys;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Judges each request: a repeat, a rejection, a dry run, one that must wait, or one to run. An op is compiled in a
 * workspace that is kept only in the last case, so checking changes nothing.
 */
final class Admission {
    /** What a run that Berth starts by itself has for its sender, and before its id. */
    private static final String BERTH = "berth";

    private final Supplier<Workspace> workspaces;

    Admission(Supplier<Workspace> workspaces) {
        this.workspaces = workspaces;
    }

    Workspace submit(Input.Submitted submitted) {
        Request request = submitted.request();
        Workspace workspace = workspaces.get();
        String fingerprint = Requests.fingerprint(request);
        if (isRepeat(workspace, submitted.sender(), fingerprint)) {
            return workspace;
        }
        Heading heading = heading(workspace, submitted);
        Op op = request.op();
        // A cancel must get through however much is waiting.
        boolean urgent = op instanceof Op.Cancel;
        if (!urgent && workspace.window(request.model()).openRuns() >= Limits.OPEN_REQUESTS_PER_MODEL) {
            Fault fault = Fault.of(
                    ErrorCode.OVERLOADED, "a model is limited to " + Limits.OPEN_REQUESTS_PER_MODEL + " open requests");
            return conclude(
                    heading, null, List.of(), List.of(fault.withHint("send it again when some have ended")), true);
        }
        Workspace decided = !urgent && new WaitingLine(workspace, request.model(), Deferral.ADMISSION).head() != null
                ? defer(heading, op, new Deferral(Deferral.ADMISSION, Duration.ZERO))
                : compile(workspace, heading, op);
        if (!request.dryRun()
                && !requireNonNull(decided.runs().find(heading.number())).hasEnded()) {
            decided.runs().claim(request.model(), request.id()).set(new Runs.Claim(heading.number(), fingerprint));
        }
        return decided;
    }

    Workspace refuse(Input.Malformed malformed) {
        Workspace workspace = workspaces.get();
        Input.Sender sender = malformed.sender();
        return isRepeat(workspace, sender, "")
                ? workspace
                : conclude(
                        heading(workspace, sender, malformed.op(), null),
                        null,
                        List.of(),
                        List.of(malformed.fault()),
                        true);
    }

    Workspace fail(Input.Submitted submitted, Fault fault) {
        return conclude(heading(workspaces.get(), submitted), null, List.of(), List.of(fault), false);
    }

    /** Checks again the run at the head of a line. */
    Workspace resume(Workspace workspace, OpenRun run) {
        return compile(
                workspace,
                run.heading(),
                requireNonNull(workspace.runs().op(run.number()).get()));
    }

    /** Starts a run of Berth's own, such as the removal at the end of a lease, with a summary like any other's. */
    static void startOwn(Workspace workspace, ModelRef model, String op, Consumer<OpenRun> compiler) {
        long number = workspace.runs().nextNumber();
        Input.Sender sender = new Input.Sender(model.name(), BERTH + ":" + op + ":" + number, null, BERTH, Map.of());
        Heading heading = heading(workspace, sender, op, null);
        OpenRun run = workspace.runs().begin(heading);
        Model settings = workspace.inventory(model).findModel();
        run.outline(outline -> settings == null ? outline.in(model, false) : outline.in(settings));
        compiler.accept(run);
        Draft.Cell<Runs.Claim> claim = workspace.runs().claim(model.name(), sender.id());
        claim.set(requireNonNullElse(claim.get(), new Runs.Claim(number, BERTH)));
        workspace.runner().start(run);
    }

    private Workspace compile(Workspace workspace, Heading heading, Op op) {
        OpenRun run = workspace.runs().begin(heading);
        workspace.blame(heading.number());
        workspace.runs().op(heading.number()).set(null);
        try {
            Ops.compile(run, op);
        } catch (Refusal refusal) {
            return conclude(heading, run.outline().saying(null), List.of(), List.of(refusal.fault()), true);
        } catch (Rejection rejection) {
            return conclude(heading, run.outline().saying(null), rejection.items(), rejection.faults(), true);
        } catch (Deferral deferral) {
            return defer(heading, op, deferral);
        }
        if (heading.dryRun()) {
            return conclude(heading, run.outline(), run.report().allItems(), List.of(), false);
        }
        workspace.runner().start(run);
        return workspace;
    }

    /** Publishes an answer and nothing else. The id stays free. */
    private Workspace conclude(
            Heading heading, @Nullable Outline outline, List<Item> items, List<Fault> faults, boolean rejected) {
        Workspace workspace = workspaces.get();
        OpenRun run = workspace.runs().begin(heading);
        if (outline != null) {
            run.outline(blank -> outline.leasedUntil(null));
        }
        workspace.runner().conclude(run, items, faults, rejected);
        return workspace;
    }

    private Workspace defer(Heading heading, Op op, Deferral deferral) {
        Workspace workspace = workspaces.get();
        OpenRun run = workspace.runs().begin(heading);
        Model model = workspace.draft().get(Model.key(heading.model()));
        if (model != null) {
            run.outline(outline -> outline.in(model));
        }
        if (run.line() == null) {
            run.report().announce(RequestState.ACCEPTED);
            workspace.runs().op(heading.number()).set(op);
        }
        new WaitingLine(workspace, heading.model(), deferral.line()).join(run, deferral.retryIn());
        if (model != null
                && deferral.line().equals(Deferral.ADMISSION)
                && !deferral.retryIn().isZero()) {
            new Surveys(workspace).request(model.ref(), heading.number());
        }
        return workspace;
    }

    private static boolean isRepeat(Workspace workspace, Input.Sender sender, String fingerprint) {
        Runs.Claim claim = workspace.runs().claim(sender.model(), sender.id()).get();
        if (claim != null) {
            workspace.publish(Publication.of(new Result.Resubmitted(
                    sender.model(),
                    sender.id(),
                    claim.run(),
                    sender.nonce(),
                    claim.fingerprint().equals(fingerprint),
                    sender.trace())));
        }
        return claim != null;
    }

    private static Heading heading(Workspace workspace, Input.Submitted submitted) {
        return heading(workspace, submitted.sender(), submitted.request().op().name(), submitted.request());
    }

    private static Heading heading(Workspace workspace, Input.Sender sender, String op, @Nullable Request request) {
        return new Heading(
                workspace.runs().nextNumber(),
                sender.model(),
                sender.id(),
                sender.nonce(),
                op,
                request != null && request.dryRun(),
                requireNonNullElse(request == null ? null : request.manager(), sender.name()),
                sender.name(),
                workspace.now(),
                requireNonNullElse(request == null ? null : request.timeout(), Limits.DEFAULT_TIMEOUT),
                sender.trace());
    }
}
