package dev.berth.cli.simulator;

import static dev.berth.cli.simulator.Invariant.AN_ID_RUNS_ONCE;
import static dev.berth.cli.simulator.Invariant.COUNTS_ADD_UP;
import static dev.berth.cli.simulator.Invariant.EVERY_REQUEST_ENDS;
import static dev.berth.cli.simulator.Invariant.THE_DECIDER_NEVER_THROWS;

import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.gather.Summaries;
import dev.berth.gateway.gather.Tally;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Publication;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers results into summaries as a gateway does, and checks each one that a caller could be shown. */
final class RequestChecks {
    final Set<String> succeededOps = new HashSet<>();

    private final Ledger ledger;
    private final Map<Long, Tally.Saved> tallies = new HashMap<>();
    private final Map<RequestName, Instant> admittedAt = new HashMap<>();
    private final Set<String> answeredNonces = new HashSet<>();
    private boolean bugPlanted;

    RequestChecks(Ledger ledger) {
        this.ledger = ledger;
    }

    void check(Decision decision, boolean sabotaged) {
        bugPlanted |= sabotaged;
        Set<Long> changed = new LinkedHashSet<>();
        for (Publication publication : decision.results()) {
            if (publication.result() instanceof Result.ItemsEnded chunk) {
                Tally tally = new Tally(tallies.getOrDefault(chunk.run(), Tally.Saved.EMPTY));
                chunk.items().forEach(tally::add);
                tallies.put(chunk.run(), tally.save());
                changed.add(chunk.run());
            } else if (publication.result() instanceof Result.RequestChanged run) {
                answeredNonces.add(run.nonce());
                changed.add(run.run());
            } else if (publication.result() instanceof Result.Resubmitted verdict) {
                answeredNonces.add(verdict.nonce());
            }
        }
        changed.forEach(run -> checkSummary(ledger.open.get(run)));
        for (Result.RequestChanged run : ledger.admitted) {
            Instant earlier = admittedAt.put(new RequestName(run.model(), run.id()), run.acceptedAt());
            AN_ID_RUNS_ONCE.check(
                    earlier == null
                            || !run.acceptedAt()
                                    .isBefore(earlier.plus(Limits.ID_MEMORY).minus(Duration.ofHours(1))),
                    "%s ran at %s too",
                    run,
                    earlier);
        }
    }

    void checkAtRest() {
        ledger.submitted.forEach((nonce, request) ->
                EVERY_REQUEST_ENDS.check(answeredNonces.contains(nonce), "%s got no answer", request));
        ledger.open
                .values()
                .forEach(run -> EVERY_REQUEST_ENDS.check(
                        run.state().isFinal()
                                || (run.nonce() == null && run.op().equals("expire")),
                        "%s has not ended",
                        run));
    }

    private void checkSummary(Result.RequestChanged run) {
        Tally.Saved tally = tallies.getOrDefault(run.run(), Tally.Saved.EMPTY);
        Summary summary = Summaries.of(run, tally, new Page<>(List.of(), null), false);
        if (run.state() == RequestState.SUCCEEDED && !run.dryRun()) {
            succeededOps.add(run.op());
        }

        Counts counts = summary.counts();
        int explained = summary.errors().stream().mapToInt(ErrorGroup::count).sum();
        boolean stateFits =
                switch (summary.state()) {
                    case ACCEPTED -> counts.total() == 0;
                    case RUNNING -> counts.pending() >= 0;
                    case SUCCEEDED -> counts.succeeded() == counts.total() && explained == 0;
                    case PARTIAL -> counts.succeeded() > 0 && counts.failed() > 0;
                    case FAILED, REJECTED -> counts.succeeded() == 0 && explained > 0;
                    case CANCELLED -> explained > 0;
                };
        COUNTS_ADD_UP.check(
                stateFits
                        && counts.total() == counts.succeeded() + counts.failed() + counts.pending()
                        && counts.failed() == tally.failed()
                        && explained == counts.failed() + run.errors().size(),
                "%s",
                summary);
        THE_DECIDER_NEVER_THROWS.check(
                bugPlanted || summary.errors().stream().noneMatch(error -> error.code() == ErrorCode.INTERNAL),
                "%s",
                summary);
    }
}
