package dev.berth.cli.command;

import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that sends requests. */
abstract class SendingCommand extends ClientCommand {
    @Option(
            names = "--id",
            order = REQUEST_OPTIONS,
            paramLabel = "ID",
            description = "Names the request. Sending the same id again changes nothing.")
    @Nullable
    String id;

    @Option(names = "--dry-run", order = REQUEST_OPTIONS, description = "Check and report, but change nothing.")
    boolean dryRun;

    @Option(names = "--no-wait", order = REQUEST_OPTIONS, description = "Return once the request is accepted.")
    boolean noWait;

    @Option(
            names = "--request-timeout",
            order = REQUEST_OPTIONS,
            paramLabel = "TIME",
            description = "Fail what is unfinished after this long. Default: 30m.")
    @Nullable
    Duration requestTimeout;

    @Option(
            names = "--manager",
            order = REQUEST_OPTIONS,
            paramLabel = "NAME",
            description = "Who owns the fields that it sets. Default: the token's name.")
    @Nullable
    String manager;

    @Option(
            names = {"-y", "--no-prompt"},
            order = REQUEST_OPTIONS,
            description = "Never ask for confirmation.")
    boolean noPrompt;

    final Optional<String> needsServer(List<Request> requests) {
        if (noWait) {
            return Optional.of("--no-wait");
        }
        return requests.stream().filter(SendingCommand::isLeased).findAny().map(request -> "a lease (ttl)");
    }

    private static boolean isLeased(Request request) {
        Op op = request.op();
        return !request.dryRun()
                && (op instanceof Op.Renew
                        || (op instanceof Op.AddMachines machines && machines.ttl() != null)
                        || (op instanceof Op.AddUnits units && units.ttl() != null));
    }
}
