package dev.berth.cli.command;

import dev.berth.cli.input.BundleFile;
import dev.berth.cli.input.FileDefaults;
import dev.berth.cli.input.InputFile;
import dev.berth.cli.input.RequestFile;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.text.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that send a file of requests, or a bundle. */
final class FileCommands {
    private FileCommands() {}

    abstract static class FileCommand extends SendingCommand {
        @Parameters(
                paramLabel = "FILE",
                description = "A bundle, or requests as YAML, JSON, a JSON array or JSON Lines; - is standard input.")
        Path file = Path.of("");

        @Option(
                names = "--ttl",
                paramLabel = "TIME",
                description = "Lease what is added: it is removed after this long, unless renewed.")
        @Nullable
        Duration ttl;

        @Option(
                names = "--image",
                paramLabel = "IMAGE",
                description = "With --provider docker or lxd: the image for every base.")
        @Nullable
        String image;

        @Mixin
        BundleOptions bundle = new BundleOptions();

        @Override
        Job prepare() {
            if (id != null) {
                Names.REQUEST.check("id", id);
            }
            FileDefaults defaults =
                    new FileDefaults(new FileDefaults.Flags(model(), id, manager, requestTimeout, ttl, dryRun));
            InputFile input = InputFile.read(file, console().in());
            List<Request> requests;
            try {
                requests = RequestFile.read(input, defaults);
            } catch (Refusal notRequests) {
                // Asked only now, so that a large file of requests is read once.
                if (!BundleFile.isBundle(input)) {
                    throw notRequests;
                }
                if (ttl != null) {
                    throw badUsage("--ttl is for requests, and " + input.name()
                            + " is a bundle; a stack stays until berth destroy-stack");
                }
                return bundle.job(this, file, input);
            }
            if (bundle.isGiven()) {
                throw badUsage(input.name() + " holds requests, and the options for a stack need a bundle");
            }
            if (id != null && !defaults.gaveIds()) {
                throw badUsage("--id names the requests that have no id, and each in " + file + " has its own");
            }
            String howToRepeat =
                    defaults.gaveIds() ? "a new --id makes a new job" : "new ids in the file make a new job";
            return requests.size() == 1
                    ? new RequestJob(this, requests.get(0), howToRepeat)
                    : new BatchJob(this, requests, howToRepeat);
        }

        @Override
        @Nullable
        String engineImage() {
            return image;
        }
    }

    @Command(
            name = "run",
            header = "Run a bundle or a file of requests, with no server needed.",
            description =
                    "Starts a fleet on the data folder, sends the file, prints the summary and stops. The state stays for later commands. Running the file again doubles nothing.",
            footer = {"  berth run examples/machines.yaml", "  berth run examples/machines.yaml --provider lxd"})
    static final class Run extends FileCommand {}

    @Command(
            name = "submit",
            header = "Send a file of requests, and report on them together.",
            description =
                    "A request that names no model goes to -m. One that has no id gets it from its content, or from --id, so sending the file again doubles nothing.",
            footer = {
                "  berth submit nightly.jsonl -m ci --id nightly-0412 --ttl 2h",
                "  generate-requests | berth submit - --format json"
            })
    static final class Submit extends FileCommand {}
}
