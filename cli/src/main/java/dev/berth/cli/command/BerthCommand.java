package dev.berth.cli.command;

import static java.util.Objects.requireNonNull;

import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.report.Console;
import dev.berth.cli.report.Exit;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What every command has: its surroundings, a configuration file and a data folder. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        optionListHeading = "%n",
        parameterListHeading = "%n",
        footerHeading = "%nExamples:%n")
abstract class BerthCommand implements Callable<Integer> {
    /** Where the shared options come in the help, after a command's own. */
    static final int MODEL_OPTIONS = 1;

    static final int REQUEST_OPTIONS = 2;
    static final int CLIENT_OPTIONS = 3;
    static final int FOLDER_OPTIONS = 4;

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(
            names = "--config",
            order = FOLDER_OPTIONS,
            paramLabel = "FILE",
            description = "The configuration file. An embedded fleet's data folder remembers it.")
    @Nullable
    Path config;

    @Option(
            names = "--data-dir",
            order = FOLDER_OPTIONS,
            paramLabel = "DIR",
            description = "The data folder. Default: ~/.local/state/berth.")
    @Nullable
    Path dataDir;

    @Option(
            names = {"-h", "--help"},
            order = FOLDER_OPTIONS,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    abstract Exit run();

    @Override
    public final Integer call() {
        return run().status();
    }

    final Berth berth() {
        return (Berth) requireNonNull(spec).root().userObject();
    }

    final Console console() {
        return berth().console();
    }

    final String name() {
        return requireNonNull(spec).name();
    }

    final DataFolder folder() {
        return berth().dataFolder(dataDir);
    }

    static Refusal badUsage(String message) {
        return new Refusal(ErrorCode.INVALID_REQUEST, message);
    }
}
