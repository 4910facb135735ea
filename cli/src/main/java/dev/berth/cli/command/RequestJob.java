package dev.berth.cli.command;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.ProblemException;
import dev.berth.cli.report.Exit;
import dev.berth.cli.report.Format;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.summary.Summary;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request, and reports on it.
 *
 * @param howToRepeat what to tell a user whose id was used before; null if the id is new
 */
record RequestJob(
        SendingCommand command, Request request, @Nullable String howToRepeat) implements Job {
    @Override
    public Exit run(BerthClient client, Deadline deadline) {
        Summary summary;
        try {
            summary = command.noWait
                    ? client.send(request)
                    : Watch.during(
                            command.console(),
                            client,
                            request.model(),
                            request.id(),
                            () -> client.run(request, deadline));
        } catch (ProblemException e) {
            if (command.format != Format.TABLE) {
                command.console().document(command.format, e.problem());
            }
            throw e;
        }
        command.report(client, summary);
        if (summary.replayed() && howToRepeat != null) {
            command.berth()
                    .notice(
                            "this ran before, so this is the earlier result and nothing new was done, whatever has changed since; "
                                    + howToRepeat);
            if (summary.state().isFinal() && summary.counts().failed() > 0) {
                command.berth()
                        .notice("to try its failed items again: "
                                + command.retryCommand(request.model(), request.id()));
            }
        }
        if (summary.state().isFinal()) {
            return Exit.of(summary.state());
        }
        Exit unknown = command.notYetKnown(this);
        return command.noWait ? Exit.SUCCEEDED : unknown;
    }

    @Override
    public Optional<String> needsServer() {
        return command.needsServer(List.of(request));
    }

    @Override
    public Optional<String> howToResume() {
        return Optional.of("wait for it with: " + command.waitCommand(request.model(), request.id()));
    }
}
