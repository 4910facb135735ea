package dev.berth.cli.command;

import dev.berth.cli.input.BundleFile;
import dev.berth.cli.input.InputFile;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.text.Names;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for stacks. */
final class StackCommands {
    private StackCommands() {}

    abstract static class BundleCommand extends SendingCommand {
        @Parameters(paramLabel = "FILE", description = "The bundle; - is standard input.")
        Path file = Path.of("");

        @Mixin
        BundleOptions bundle = new BundleOptions();

        @Option(
                names = "--image",
                paramLabel = "IMAGE",
                description = "With --provider docker or lxd: the image for every base.")
        @Nullable
        String image;

        @Override
        Job prepare() {
            InputFile input = InputFile.read(file, console().in());
            if (BundleFile.holdsRequests(input)) {
                throw badUsage(input.name()
                        + " holds requests, not a bundle; send them with berth run, or check them with its --dry-run");
            }
            return bundle.job(this, file, input);
        }

        @Override
        @Nullable
        String engineImage() {
            return image;
        }
    }

    @Command(
            name = "plan",
            header = "Show what applying a bundle would do.",
            footer = {"  berth plan examples/shop.yaml", "  berth plan shop.yaml --overlay prod.yaml -m prod"})
    static final class Plan extends BundleCommand {
        @Override
        Job prepare() {
            dryRun = true;
            return super.prepare();
        }
    }

    @Command(
            name = "apply",
            aliases = "deploy",
            header = "Make a stack match a bundle.",
            description =
                    "If it would delete or replace anything, it needs --allow-destroy; on a terminal it shows the plan and asks.",
            footer = {
                "  berth apply examples/shop.yaml",
                "  berth apply shop.yaml --manager release --allow-destroy --if-revision 12"
            })
    static final class Apply extends BundleCommand {}

    abstract static class NamedStackCommand extends RequestCommand {
        @Parameters(arity = "0..1", paramLabel = "STACK", description = "The stack's name.")
        @Nullable
        String named;

        @Option(names = "--stack", paramLabel = "NAME", description = "The same as STACK.")
        @Nullable
        String flagged;

        final @Nullable String stack() {
            if (named != null && flagged != null && !named.equals(flagged)) {
                throw badUsage("two stacks are named: " + named + " and " + flagged);
            }
            return named == null ? flagged : named;
        }

        @Override
        boolean addsProvidersModel() {
            return false;
        }
    }

    @Command(
            name = "refresh",
            header = "Compare machines with their provider, and report drift.",
            description =
                    "With no stack it reads all of the model's machines. It reverts nothing: the next apply does.",
            footer = "  berth refresh shop")
    static final class Refresh extends NamedStackCommand {
        @Override
        Op op() {
            return new Op.Refresh(stack());
        }
    }

    @Command(
            name = "destroy-stack",
            header = "Delete everything that a stack made.",
            description = "On a terminal it shows the plan and asks first.",
            footer = "  berth destroy-stack shop --no-prompt")
    static final class DestroyStack extends NamedStackCommand {
        @Option(
                names = "--if-revision",
                paramLabel = "N",
                description = "Refuse unless the model is still at the revision that a dry run showed.")
        @Nullable
        Long ifRevision;

        @Override
        Op op() {
            return at(ifRevision);
        }

        @Override
        Job prepare() {
            return AskingJob.of(this, op(), this::at);
        }

        private Op at(@Nullable Long revision) {
            return new Op.DestroyStack(Names.STACK.check("stack", stack()), revision);
        }
    }
}
