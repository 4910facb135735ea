package dev.berth.cli.command;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.text.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for a model as a whole. */
final class ModelCommands {
    private ModelCommands() {}

    /** Acts on a model that must be named outright: never on the default one by a slip. */
    abstract static class NamedModelCommand extends RequestCommand {
        @Parameters(index = "0", arity = "0..1", paramLabel = "MODEL", description = "The model's name.")
        @Nullable
        String named;

        @Override
        String model() {
            if (named == null && model == null && provider == null) {
                throw badUsage("name the model: berth " + name() + " MODEL");
            }
            if (named != null && model != null && !named.equals(model)) {
                throw badUsage("two models are named: " + named + " and " + model);
            }
            return named == null ? super.model() : Names.MODEL.check("model", named);
        }

        @Override
        boolean addsProvidersModel() {
            return false;
        }
    }

    @Command(
            name = "add-model",
            header = "Add a model: a named set of machines on one provider.",
            footer = {"  berth add-model prod --provider lab --max-machines 200", "  berth add-model scratch docker"})
    static final class AddModel extends NamedModelCommand {
        @Mixin
        BaseOptions defaults = new BaseOptions();

        @Option(names = "--max-machines", paramLabel = "N", description = "The most machines that it may hold.")
        @Nullable
        Integer maxMachines;

        @Option(
                names = "--image",
                paramLabel = "IMAGE",
                description = "With the provider docker or lxd: the image for every base.")
        @Nullable
        String image;

        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "PROVIDER",
                description = "The same as --provider. Default: the first configured one.")
        void setProvider(@Nullable String name) {
            provider = name == null ? provider : name;
        }

        @Override
        Op op() {
            return new Op.AddModel(provider, defaults.base, defaults.constraints(), maxMachines);
        }

        @Override
        @Nullable
        String engineImage() {
            return image;
        }
    }

    @Command(
            name = "destroy-model",
            header = "Remove a model with all its machines.",
            description = "On a terminal it asks first.",
            footer = "  berth destroy-model scratch --no-prompt")
    static final class DestroyModel extends NamedModelCommand {
        @Override
        Op op() {
            return new Op.DestroyModel();
        }

        @Override
        Job prepare() {
            Job job = super.prepare();
            if (mayAsk() && !console().confirm("This destroys model " + model() + " and all its machines. Continue?")) {
                throw new Refusal(ErrorCode.CANCELLED, "nothing was destroyed");
            }
            return job;
        }
    }

    @Command(
            name = "block",
            aliases = "disable-command",
            header = "Refuse changes to a model until it is unblocked.",
            footer = "  berth block remove-object \"frozen for the release\"")
    static final class Block extends RequestCommand {
        @Parameters(
                index = "0",
                paramLabel = "LEVEL",
                description = "destroy-model, remove-object or all; each includes those before it.")
        BlockLevel level = BlockLevel.ALL;

        @Parameters(index = "1..*", paramLabel = "MESSAGE", description = "What to tell those who are refused.")
        List<String> words = new ArrayList<>();

        @Option(names = "--message", paramLabel = "TEXT", description = "The same as MESSAGE.")
        @Nullable
        String message;

        @Override
        Op op() {
            return new Op.Block(level, words.isEmpty() ? message : String.join(" ", words));
        }
    }

    @Command(
            name = "unblock",
            aliases = "enable-command",
            header = "Lift a model's block.",
            footer = "  berth unblock remove-object")
    static final class Unblock extends RequestCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "LEVEL",
                description = "destroy-model, remove-object or all. Default: every block.")
        @Nullable
        BlockLevel level;

        @Override
        Op op() {
            return new Op.Unblock(level, null);
        }
    }
}
