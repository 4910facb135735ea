package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNullElse;

import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Ticket;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Run;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What each provider last said that it has. The decider does no I/O, so a look-up is an action that a request awaits. */
public final class Surveys {
    /** The step number of a survey's ticket, whose run is the last one that had been accepted when it was asked. */
    public static final int STEP = -1;

    private static final long PATIENCE_MILLIS = 10_000;

    /** {@code facts} is null if the provider could not be reached. */
    public record Survey(@Nullable ProviderFacts facts, long askedAfterRun, long answeredAfterRun) {}

    private final Workspace workspace;

    public Surveys(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Asks, unless that has been done since the run was accepted. */
    public void request(ModelRef model, long run) {
        Survey last = survey(model);
        if (last.askedAfterRun() < run) {
            long latest = workspace.runs().nextNumber() - 1;
            cell(model.provider()).set(new Survey(last.facts(), latest, last.answeredAfterRun()));
            workspace.dispatcher().send(model, new Ticket(latest, STEP, 0), new Call.Survey());
        }
    }

    public void answered(ModelRef model, Outcome outcome) {
        Survey last = survey(model);
        if (outcome.ticket().run() > last.answeredAfterRun() && outcome.ticket().run() <= last.askedAfterRun()) {
            ProviderFacts facts = outcome.answer() instanceof Answer.Surveyed surveyed ? surveyed.facts() : null;
            cell(model.provider())
                    .set(new Survey(
                            facts, last.askedAfterRun(), outcome.ticket().run()));
        }
    }

    /** A survey is kept as long as the runs that waited for it. */
    public void forgetOld() {
        for (String provider : workspace.settings().providers().keySet()) {
            Survey survey = cell(provider).get();
            if (survey != null
                    && survey.askedAfterRun() <= workspace.counters().get(Workspace.Count.LAST_EXPIRED_RUN)) {
                cell(provider).set(null);
            }
        }
    }

    /** See {@link Site#confirms}. */
    boolean confirms(OpenRun run, Predicate<ProviderFacts> test) {
        Survey last = survey(run.inventory().ref());
        ProviderFacts facts = last.facts();
        if (facts != null && test.test(facts)) {
            return true;
        }
        if (last.answeredAfterRun() >= run.number()) {
            return facts == null;
        }
        if (run.stage() != Run.Stage.WAITING || workspace.now() - run.heading().acceptedAt() >= PATIENCE_MILLIS) {
            return true;
        }
        throw new Deferral(Deferral.ADMISSION, Duration.ofMillis(25));
    }

    private Survey survey(ModelRef model) {
        return requireNonNullElse(cell(model.provider()).get(), new Survey(null, 0, 0));
    }

    private Draft.Cell<Survey> cell(String provider) {
        return workspace.draft().cell(Key.of(Survey.class, "survey/" + provider));
    }
}
