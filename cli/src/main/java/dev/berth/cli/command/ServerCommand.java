package dev.berth.cli.command;

import dev.berth.cli.Logging;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.fleet.Parts;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.folder.FileFaults;
import dev.berth.cli.report.Exit;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** A command that serves until it is told to stop, which is success, or meets an error that it cannot survive. */
abstract class ServerCommand extends BerthCommand {
    private static final Duration PREVIOUS_HOLDER = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(50);
    private static final Duration LONGEST_STOP = Duration.ofSeconds(25);

    @Option(
            names = "--log-format",
            order = FOLDER_OPTIONS,
            paramLabel = "FORMAT",
            description = "text or json. Default: BERTH_LOG_FORMAT, or text.")
    @Nullable
    String logFormat;

    /** Starts the server's parts, and returns the line that tells where it is. */
    abstract String start(Parts parts);

    @Override
    final Exit run() {
        if (!logsJson()) {
            return serve();
        }
        Logging.asJson();
        try {
            return serve();
        } catch (Refusal refusal) {
            Fault fault = refusal.fault();
            log().atError()
                    .addKeyValue("code", fault.code())
                    .addKeyValue("at", fault.at())
                    .addKeyValue("hint", fault.hint())
                    .log(fault.message());
            return Exit.of(fault.code());
        }
    }

    /** Says something to the operator, in the log's format. */
    final void tell(String text) {
        if (logsJson()) {
            log().info(text);
        } else {
            console().note(text);
        }
    }

    final void notice(String text) {
        tell("note: " + text);
    }

    private boolean logsJson() {
        String format = Optional.ofNullable(logFormat)
                .or(() -> berth().variable("BERTH_LOG_FORMAT"))
                .orElse("text");
        if (!format.equals("text") && !format.equals("json")) {
            throw badUsage("the log format is text or json, not " + format);
        }
        return format.equals("json");
    }

    /** Not a constant: every command's class is loaded for the help, and logging is slow to start. */
    private static Logger log() {
        return LoggerFactory.getLogger(ServerCommand.class);
    }

    private Exit serve() {
        Parts parts = new Parts();
        try (SignalHook hook =
                new SignalHook(() -> Runtime.getRuntime().halt(stop(parts).status()))) {
            tell(start(parts));
            Throwable cause = parts.fatal().join();
            log().error("stopping on a fatal error", cause);
            throw new Refusal(
                    ErrorCode.INTERNAL, name() + " has stopped: " + FileFaults.stopped(folder().path(), cause));
        } finally {
            stop(parts);
        }
    }

    /** Gives a short command, or a server on its way out, a moment to let go of the folder. */
    final DataFolder.Hold hold(DataFolder folder, Parts parts) {
        Deadline patience = Deadline.after(PREVIOUS_HOLDER);
        while (true) {
            Optional<DataFolder.Hold> hold = folder.tryHold(name());
            if (hold.isPresent()) {
                return parts.add(hold.get());
            }
            if (patience.passed()
                    || folder.address().filter(DataFolder.Address::lasting).isPresent()) {
                throw folder.inUse();
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** Every part is safe to kill, so one that hangs is not waited for. */
    private static Exit stop(Parts parts) {
        return CompletableFuture.runAsync(parts::close)
                .thenApply(closed -> parts.fatal().isDone() ? Exit.FAILED : Exit.SUCCEEDED)
                .completeOnTimeout(Exit.FAILED, LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)
                .join();
    }
}
