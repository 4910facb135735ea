package dev.berth.worker.execute;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Preconditions;
import com.google.common.base.Throwables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Provider;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes one provider call for jobs of one kind, and gives each an outcome whatever happens. */
public final class Caller {
    private static final Logger LOG = LoggerFactory.getLogger(Caller.class);
    private static final Answer EXPIRED = new Answer.InProgress(Duration.ZERO, "its turn at the provider");

    private final Provider provider;

    public Caller(Provider provider) {
        this.provider = provider;
    }

    public List<Outcome> perform(List<Job> jobs, long now) {
        List<Outcome> outcomes = new ArrayList<>();
        List<Job> live = new ArrayList<>();
        for (Job job : jobs) {
            if (job.action().notAfter() < now) {
                outcomes.add(new Outcome(job.task().ticket(), EXPIRED, null));
            } else {
                live.add(job);
            }
        }
        List<Answer> answers = live.isEmpty() ? List.of() : answers(live);
        for (int index = 0; index < live.size(); index++) {
            Action.Task task = live.get(index).task();
            outcomes.add(new Outcome(
                    task.ticket(),
                    answers.get(index),
                    task.call() instanceof Call.Create create ? create.target() : null));
        }
        return outcomes;
    }

    private List<Answer> answers(List<Job> jobs) {
        Fault fault;
        try {
            List<Answer> answers = call(jobs.get(0).action().model(), jobs);
            Preconditions.checkState(answers.size() == jobs.size(), "the provider left a call unanswered");
            return answers;
        } catch (Refusal refusal) {
            fault = refusal.fault();
        } catch (IOException e) {
            fault = unavailable(e);
        } catch (RuntimeException e) {
            LOG.warn("A call to provider {} threw", jobs.get(0).action().model().provider(), e);
            fault = unavailable(e);
        }
        return Collections.nCopies(jobs.size(), new Answer.Failed(fault));
    }

    private List<Answer> call(ModelRef model, List<Job> jobs) throws IOException {
        Call call = jobs.get(0).task().call();
        if (call instanceof Call.Create) {
            return provider.create(model, orders(jobs));
        }
        if (call instanceof Call.Update) {
            return provider.update(model, orders(jobs));
        }
        if (call instanceof Call.Read) {
            return provider.read(model, orders(jobs));
        }
        if (call instanceof Call.Delete) {
            return provider.delete(
                    model,
                    jobs.stream().map(job -> requireNonNull(job.target())).toList());
        }
        if (call instanceof Call.Sweep sweep) {
            Set<Target> present = Set.copyOf(provider.present(model, sweep.targets()));
            return List.of(new Answer.Swept(IntStream.range(0, sweep.targets().size())
                    .filter(index -> present.contains(sweep.targets().get(index)))
                    .boxed()
                    .toList()));
        }
        return List.of(new Answer.Surveyed(provider.survey()));
    }

    private static List<Provider.Order> orders(List<Job> jobs) {
        return jobs.stream()
                .map(job -> {
                    Call.WithSpec call = (Call.WithSpec) job.task().call();
                    long since = call instanceof Call.Create create ? create.since() : 0;
                    return new Provider.Order(
                            call.target(), job.action().specs().get(call.spec()), since);
                })
                .toList();
    }

    /** The whole cause, outermost first, since the innermost rarely says what was being done. */
    private static Fault unavailable(Exception failure) {
        String message = "";
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            String part =
                    requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
            message = message.contains(part) ? message : message.isEmpty() ? part : message + ": " + part;
        }
        return Fault.of(ErrorCode.PROVIDER_UNAVAILABLE, message);
    }
}
