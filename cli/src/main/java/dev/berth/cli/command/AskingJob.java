package dev.berth.cli.command;

import static java.util.Objects.requireNonNull;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.report.Exit;
import dev.berth.cli.report.StackReport;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Steps;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Spelling;
import java.util.Optional;
import java.util.function.LongFunction;

/** Plans a change to a stack first and, if it would destroy anything, shows the plan and asks. */
final class AskingJob implements Job {
    private final SendingCommand command;
    private final LongFunction<Op> agreedAt;
    private RequestJob job;
    private boolean planned;

    private AskingJob(SendingCommand command, RequestJob job, LongFunction<Op> agreedAt) {
        this.command = command;
        this.job = job;
        this.agreedAt = agreedAt;
    }

    /** {@code agreedAt} gives what to send once the plan of a revision is agreed. With nobody to ask, the op goes as it is. */
    static Job of(SendingCommand command, Op op, LongFunction<Op> agreedAt) {
        RequestJob job = command.job(op);
        return command.mayAsk() ? new AskingJob(command, job, agreedAt) : job;
    }

    @Override
    public Exit run(BerthClient client, Deadline deadline) {
        if (planned) {
            return job.run(client, deadline);
        }
        Request request = job.request();
        Summary plan = client.run(
                new Request(command.freshId(), request.model(), request.manager(), null, true, request.op()), deadline);
        if (!plan.state().isFinal()) {
            throw new Refusal(ErrorCode.TIMEOUT, "the plan was not ready in time, and nothing was changed");
        }
        // If the plan is refused, so is the request itself, which then reports why.
        Steps steps = plan.steps();
        if (plan.state() != RequestState.REJECTED && steps != null && steps.delete() + steps.replace() > 0) {
            StackReport.printBody(command.console().aside(), plan, client.items(plan));
            if (!command.console()
                    .confirm("This destroys " + Spelling.count(steps.delete() + (long) steps.replace(), "resource")
                            + ". Continue?")) {
                throw new Refusal(ErrorCode.CANCELLED, "nothing was changed");
            }
            job = command.job(agreedAt.apply(requireNonNull(plan.revision())));
        }
        planned = true;
        // The time that a person took to answer is not the fleet's.
        return job.run(client, command.deadline());
    }

    @Override
    public Optional<String> needsServer() {
        return job.needsServer();
    }

    @Override
    public Optional<String> howToResume() {
        return planned ? job.howToResume() : Optional.empty();
    }
}
