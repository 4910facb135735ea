package dev.berth.ops.chaos;

import static com.google.common.base.Verify.verify;

import com.google.common.base.VerifyException;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.ProblemException;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Carries out one job. Unless its plot says so, a request that has been accepted is never sent again. */
final class Errand {
    enum Plot {
        KEEP,
        /** The request goes out twice, once more after its end, and then its id with other content. */
        REPEAT,
        REMOVE_AFTERWARDS,
        REMOVE_MEANWHILE,
        CANCEL
    }

    private static final class Unanswered extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unanswered(Request request) {
            super(request.model() + "/" + request.id());
        }
    }

    private final Front front;
    private final Answers answers;
    private final String model;
    private final String id;
    private final int count;
    private int accepted;
    private int made;

    Errand(Front front, Answers answers, String model, String id, int count) {
        this.front = front;
        this.answers = answers;
        this.model = model;
        this.id = id;
        this.count = count;
    }

    /** {@code delay} is how long a cancel or a removal lets the request run first. */
    Job run(Plot plot, Duration delay) {
        try {
            return new Job(id, count, follow(plot, delay), null, null);
        } catch (Unanswered e) {
            return new Job(id, count, Set.of(), e.getMessage(), null);
        } catch (RuntimeException e) {
            return new Job(id, count, Set.of(), null, model + "/" + id + " (" + plot + "): " + e);
        }
    }

    int accepted() {
        return accepted;
    }

    int made() {
        return made;
    }

    private Set<String> follow(Plot plot, Duration delay) {
        Request add = send(adding(count));
        boolean interrupted = plot == Plot.CANCEL || plot == Plot.REMOVE_MEANWHILE;
        if (interrupted) {
            Uninterruptibles.sleepUninterruptibly(delay);
            succeed(plot == Plot.CANCEL ? "cancel" : "remove-machines");
        } else if (plot == Plot.REPEAT) {
            front.call(gateway -> gateway.send(add));
        }
        Summary summary = end(add);
        Set<String> instances = instances(summary, interrupted);
        if (plot == Plot.REPEAT) {
            repeat(add, summary);
        } else if (plot == Plot.REMOVE_AFTERWARDS) {
            verify(succeed("remove-machines").counts().succeeded() == count, "not all of its machines were removed");
        }
        return plot == Plot.REMOVE_AFTERWARDS || plot == Plot.REMOVE_MEANWHILE ? Set.of() : instances;
    }

    private Set<String> instances(Summary summary, boolean interrupted) {
        Counts counts = summary.counts();
        verify(counts.total() == count && counts.succeeded() + counts.failed() == count, "its counts are %s", counts);
        verify(
                summary.errors().stream().allMatch(error -> interrupted && error.code() == ErrorCode.CANCELLED),
                "it has the errors %s",
                summary.errors());
        Set<String> instances = front.call(gateway -> gateway.items(summary)
                .filter(item -> item.state() == Item.State.SUCCEEDED)
                .map(item -> String.valueOf(item.instanceId()))
                .collect(Collectors.toSet()));
        verify(instances.size() == counts.succeeded(), "it lists %s instances for %s", instances.size(), counts);
        made = instances.size();
        return instances;
    }

    private void repeat(Request add, Summary first) {
        Summary again = front.call(gateway -> gateway.run(add, Deadline.after(Front.PATIENCE)));
        verify(again.replayed() && again.items().equals(first.items()), "sent again, it was answered anew");
        try {
            Summary other = front.call(gateway -> gateway.run(adding(count + 1), Deadline.after(Front.PATIENCE)));
            throw new VerifyException("its id was taken for other content, which is " + other.state());
        } catch (ProblemException e) {
            verify(e.problem().code() == ErrorCode.ID_REUSED, "reusing its id gave %s", e.problem());
        }
    }

    /** Runs an op on the job's first request. */
    private Summary succeed(String op) {
        Summary summary = end(send(Front.request(model, id + "-" + op, op, Map.of("request", id))));
        verify(summary.state() == RequestState.SUCCEEDED, "%s is %s: %s", op, summary.state(), summary.errors());
        return summary;
    }

    private Request adding(int machines) {
        return Front.request(
                model,
                id,
                "add-machines",
                Map.of("machines", List.of(Map.of("count", machines, "labels", Map.of(Provider.JOB, id)))));
    }

    private Request send(Request request) {
        front.call(gateway -> gateway.send(request));
        accepted++;
        return request;
    }

    private Summary end(Request request) {
        return answers.await(request).orElseThrow(() -> new Unanswered(request));
    }
}
