package dev.berth.gateway.gather;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.result.PlanFacts;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.result.Result.Task;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The one place where summaries are put together. */
public final class Summaries {
    private static final Comparator<ErrorGroup> LARGEST_FIRST = Comparator.comparingInt(ErrorGroup::count)
            .reversed()
            .thenComparingInt(
                    group -> group.items().isEmpty() ? -1 : group.items().get(0));

    private Summaries() {}

    public static Summary of(RequestChanged run, Tally.Saved tally, Page<Item> items, boolean replayed) {
        int total = Math.max(run.total(), tally.succeeded() + tally.failed());
        int unreported = total - tally.succeeded() - tally.failed();
        Counts counts = run.state().isFinal()
                ? new Counts(total, tally.succeeded(), tally.failed() + unreported, 0)
                : new Counts(total, tally.succeeded(), tally.failed(), unreported);
        // A request's only fault is why the items that never reported did not succeed.
        int itemsPerFault = run.errors().size() == 1 ? Math.max(1, counts.failed() - tally.failed()) : 1;
        List<ErrorGroup> errors = Stream.concat(
                        run.errors().stream().map(error -> group(error, itemsPerFault, List.of())),
                        tally.groups().values().stream().map(Summaries::group))
                .sorted(LARGEST_FIRST)
                .toList();
        PlanFacts plan = run.plan();
        return new Summary(
                run.id(),
                run.model(),
                run.provider(),
                run.op(),
                run.state(),
                message(run, counts, errors),
                counts,
                errors,
                run.notices(),
                run.simulated(),
                run.dryRun(),
                replayed,
                run.manager(),
                run.sender(),
                run.acceptedAt(),
                run.endedAt(),
                run.expiresAt(),
                plan == null ? null : plan.stack(),
                plan == null ? null : plan.revision(),
                plan == null ? null : plan.steps(),
                plan == null || plan.conflicts().isEmpty() ? null : plan.conflicts(),
                items.items(),
                items.next());
    }

    /** For a request that Kafka holds and no decider has answered yet. */
    public static Summary accepted(Request request, String sender) {
        return new Summary(
                request.id(),
                request.model(),
                null,
                request.op().name(),
                RequestState.ACCEPTED,
                "waiting for a worker",
                new Counts(0, 0, 0, 0),
                List.of(),
                List.of(),
                false,
                request.dryRun(),
                false,
                requireNonNullElse(request.manager(), sender),
                sender,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                List.of(),
                null);
    }

    private static String message(RequestChanged run, Counts counts, List<ErrorGroup> errors) {
        Task task = run.task();
        boolean rejected = run.state() == RequestState.REJECTED;
        if (task != null && counts.total() > 0 && !rejected) {
            if (!run.state().isFinal()) {
                String done = run.dryRun() ? "checked" : task.pastTense();
                return done + " " + counts.succeeded() + " of " + Spelling.count(counts.total(), task.noun())
                        + " so far";
            }
            if (counts.failed() > 0) {
                return (run.dryRun() ? "would fail to " : "failed to ") + task.verb() + " "
                        + Spelling.count(counts.failed(), task.noun());
            }
            if (run.message() == null && errors.isEmpty()) {
                return (run.dryRun() ? "would " + task.verb() : task.pastTense()) + " "
                        + Spelling.count(counts.succeeded(), task.noun());
            }
        }
        if (run.message() != null) {
            return run.message();
        }
        if (!errors.isEmpty()) {
            return run.errors().isEmpty()
                    ? errors.get(0).message()
                    : run.errors().get(0).message();
        }
        return task != null && run.state() == RequestState.SUCCEEDED
                ? "no " + task.noun() + "s to " + task.verb()
                : run.state().toString();
    }

    private static ErrorGroup group(Tally.Group group) {
        Fault error = group.error();
        return group(
                group.mixed() ? error.withMessage("other causes, such as: " + error.message()) : error,
                group.count(),
                group.items());
    }

    private static ErrorGroup group(Fault error, int count, List<Integer> items) {
        return new ErrorGroup(
                error.code(),
                error.message(),
                count,
                items,
                error.code().retryable(),
                error.hint(),
                error.field(),
                error.at());
    }
}
