package dev.berth.cli.command;

import static java.util.Objects.requireNonNullElse;

import dev.berth.cli.client.ProblemException;
import dev.berth.cli.client.UnreachableException;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.report.Console;
import dev.berth.cli.report.Exit;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code berth} command, with the environment and streams that it runs in. */
@Command(
        name = "berth",
        usageHelpWidth = 100,
        header = "Turns placement requests into machines and containers, exactly once.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Berth.Version.class,
        footerHeading = "%n",
        footer = {
            "Start with: berth run examples/machines.yaml",
            "A command's options: berth COMMAND --help",
            "Exit status: 0 succeeded, 1 failed, 2 bad usage, 3 partial, 4 not yet known."
        })
public final class Berth {
    private static final List<Class<?>> COMMANDS = List.of(
            FileCommands.Run.class,
            FileCommands.Submit.class,
            StackCommands.Plan.class,
            StackCommands.Apply.class,
            StackCommands.Refresh.class,
            StackCommands.DestroyStack.class,
            LookCommands.ShowStatus.class,
            MachineCommands.AddMachine.class,
            MachineCommands.RemoveMachine.class,
            MachineCommands.Unprotect.class,
            UnitCommands.AddUnit.class,
            UnitCommands.RemoveUnit.class,
            UnitCommands.RemoveApplication.class,
            UnitCommands.Scale.class,
            LookCommands.ListModels.class,
            ModelCommands.AddModel.class,
            ModelCommands.DestroyModel.class,
            ModelCommands.Block.class,
            ModelCommands.Unblock.class,
            LookCommands.ListRequests.class,
            LookCommands.ShowRequest.class,
            FollowUpCommands.Cancel.class,
            FollowUpCommands.Retry.class,
            FollowUpCommands.Renew.class,
            ServerCommands.RunStandalone.class,
            ServerCommands.RunGateway.class,
            ServerCommands.RunWorker.class,
            ServerCommands.RunBroker.class,
            DoctorCommand.class,
            Completion.class,
            CommandLine.HelpCommand.class);

    private static final Set<Class<?>> ABOUT_ALL = Set.of(Completion.class, CommandLine.HelpCommand.class);

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @CommandLine.Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private final Map<String, String> environment;
    private final Console console;

    public Berth(Map<String, String> environment, Console console) {
        this.environment = environment;
        this.console = variable("NO_COLOR").isPresent() ? console.withoutColour() : console;
    }

    /** Runs one command line, and returns its exit status. */
    public int execute(String... arguments) {
        CommandLine line = new CommandLine(this);
        commandsFor(arguments).forEach(line::addSubcommand);
        line.registerConverter(Duration.class, Berth::duration)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setOut(console.out())
                .setErr(console.err())
                .setParameterExceptionHandler((failure, given) -> badUsage(failure))
                .setExecutionExceptionHandler(
                        (failure, command, parsed) -> explain(failure).status());
        int status = arguments.length == 0 ? line.execute("--help") : line.execute(arguments);
        console.out().flush();
        return status;
    }

    Console console() {
        return console;
    }

    Map<String, String> environment() {
        return environment;
    }

    /** A variable that is set but empty counts as unset. */
    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    DataFolder dataFolder(@Nullable Path given) {
        Path state = variable("XDG_STATE_HOME")
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElseGet(() -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".local", "state"));
        return new DataFolder(given != null ? given : state.resolve("berth"));
    }

    void notice(String text) {
        console.note("note: " + text);
    }

    /** Reading every command's options would be a good part of a short command's time. */
    private static List<Class<?>> commandsFor(String[] arguments) {
        for (Class<?> command : COMMANDS) {
            String name = command.getAnnotation(Command.class).name();
            if (arguments.length > 0 && name.equals(arguments[0]) && !ABOUT_ALL.contains(command)) {
                return List.of(command);
            }
        }
        return COMMANDS;
    }

    private int badUsage(ParameterException failure) {
        console.note("error: " + failure.getMessage());
        UnmatchedArgumentException.printSuggestions(failure, console.err());
        console.note("  see: " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return Exit.BAD_USAGE.status();
    }

    private Exit explain(Exception failure) throws Exception {
        Fault fault;
        if (failure instanceof Refusal refusal) {
            fault = refusal.fault();
        } else if (failure instanceof ProblemException refused) {
            fault = refused.problem().fault();
        } else if (failure instanceof UnreachableException) {
            fault = Fault.of(ErrorCode.UNAVAILABLE, String.valueOf(failure.getMessage()));
            if (failure.getCause() instanceof SSLHandshakeException) {
                fault = fault.withHint("to trust the gateway's certificate, give it or its authority's with --ca-cert");
            }
        } else {
            throw failure;
        }
        console.error(fault);
        return Exit.of(fault.code());
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (Refusal refusal) {
            throw new CommandLine.TypeConversionException(refusal.getMessage());
        }
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "berth " + requireNonNullElse(Berth.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
