package dev.berth.cli.command;

import dev.berth.schemas.request.Op;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that act on an earlier request. */
final class FollowUpCommands {
    private FollowUpCommands() {}

    abstract static class FollowUp extends RequestCommand {
        @Parameters(paramLabel = "REQUEST", description = "The earlier request's id.")
        String request = "";
    }

    @Command(
            name = "cancel",
            header = "Stop a request. What it has finished stays.",
            footer = "  berth cancel nightly-0412")
    static final class Cancel extends FollowUp {
        @Override
        Op op() {
            return new Op.Cancel(request);
        }
    }

    @Command(
            name = "retry",
            header = "Try a request's failed items again, as a new request.",
            footer = "  berth retry nightly-0412")
    static final class Retry extends FollowUp {
        @Override
        Op op() {
            return new Op.Retry(request);
        }
    }

    @Command(
            name = "renew",
            header = "Extend the lease on what a request made.",
            footer = "  berth renew nightly-0412 --ttl 30m")
    static final class Renew extends FollowUp {
        @Option(
                names = "--ttl",
                required = true,
                paramLabel = "TIME",
                description = "How long from now the lease lasts.")
        Duration ttl = Duration.ZERO;

        @Override
        Op op() {
            return new Op.Renew(request, ttl);
        }
    }
}
