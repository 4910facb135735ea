package dev.berth.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import java.security.SecureRandom;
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

    /** Sends one op as the options say, under a new id unless it is given one. */
    final RequestJob job(Op op) {
        Request request = new Request(requireNonNullElse(id, freshId()), model(), manager, requestTimeout, dryRun, op);
        // Refuses one that is too large before any fleet is started.
        Requests.write(request);
        return new RequestJob(this, request, id == null ? null : "a new --id makes a new request");
    }

    final boolean mayAsk() {
        return console().terminal() && !noPrompt && !dryRun;
    }

    final String freshId() {
        return name() + "-" + Long.toUnsignedString(new SecureRandom().nextLong(), Character.MAX_RADIX);
    }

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
