package dev.berth.cli.command;

import dev.berth.cli.input.BundleFile;
import dev.berth.cli.input.InputFile;
import dev.berth.schemas.request.Op;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a bundle is applied. */
final class BundleOptions {
    @Option(
            names = "--stack",
            paramLabel = "NAME",
            description = "The bundle's stack. Default: the file's name without its extension.")
    @Nullable
    String stack;

    @Option(names = "--overlay", paramLabel = "FILE", description = "Lay this over the bundle. Several apply in order.")
    List<Path> overlays = new ArrayList<>();

    @Option(
            names = {"--force-conflicts", "--force"},
            description = "Take over fields that other managers own.")
    boolean force;

    @Option(names = "--allow-destroy", description = "Allow steps that delete or replace, without asking.")
    boolean allowDestroy;

    @Option(
            names = "--if-revision",
            paramLabel = "N",
            description = "Refuse unless the model is still at the revision that a plan showed.")
    @Nullable
    Long ifRevision;

    boolean isGiven() {
        return stack != null || !overlays.isEmpty() || force || allowDestroy || ifRevision != null;
    }

    /** The id is new each time, since what an apply does depends on the model as well as on the file. */
    Job job(SendingCommand command, Path file, InputFile bundle) {
        List<InputFile> layers = overlays.stream().map(InputFile::read).toList();
        Op.Apply apply = new Op.Apply(
                stack != null
                        ? stack
                        : BundleFile.stackName(file)
                                .orElseThrow(() -> BerthCommand.badUsage(
                                        bundle.name() + " gives the stack no name; name it with --stack")),
                bundle.text(),
                bundle.name(),
                layers.stream().map(InputFile::text).toList(),
                layers.stream().map(InputFile::name).toList(),
                force,
                allowDestroy,
                ifRevision);
        return allowDestroy
                ? command.job(apply)
                : AskingJob.of(command, apply, revision -> apply.guarded(true, revision));
    }
}
