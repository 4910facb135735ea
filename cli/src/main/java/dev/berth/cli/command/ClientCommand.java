package dev.berth.cli.command;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.UnreachableException;
import dev.berth.cli.fleet.Models;
import dev.berth.cli.report.Exit;
import dev.berth.cli.report.Format;
import dev.berth.cli.report.StackReport;
import dev.berth.cli.report.SummaryReport;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that talks to a gateway: a remote one, the one on its data folder, or one that it starts for itself. */
abstract class ClientCommand extends BerthCommand {
    @Option(
            names = {"-m", "--model"},
            order = MODEL_OPTIONS,
            paramLabel = "MODEL",
            description = "The model. Default: BERTH_MODEL, or default.")
    @Nullable
    String model;

    @Option(
            names = "--provider",
            order = MODEL_OPTIONS,
            paramLabel = "NAME",
            description = "docker or lxd for the local engine, or a configured provider. It has a model of its name.")
    @Nullable
    String provider;

    @Option(
            names = "--format",
            order = CLIENT_OPTIONS,
            paramLabel = "FORMAT",
            description = "table (the default), json or yaml.")
    Format format = Format.TABLE;

    @Option(
            names = "--timeout",
            order = CLIENT_OPTIONS,
            paramLabel = "TIME",
            description = "Stop waiting after this long, such as 90s. The request goes on.")
    @Nullable
    Duration timeout;

    @Option(
            names = "--url",
            order = CLIENT_OPTIONS,
            paramLabel = "URL",
            description = "The gateway; its token is BERTH_TOKEN. Default: BERTH_URL, or the fleet on the data folder.")
    @Nullable
    String url;

    @Option(
            names = "--ca-cert",
            order = CLIENT_OPTIONS,
            paramLabel = "FILE",
            description = "Trust these PEM certificates for an https gateway. Default: BERTH_CA_CERT.")
    @Nullable
    Path caCert;

    /** Reads and checks the command's input. Nothing has been started or sent yet. */
    abstract Job prepare();

    @Override
    final Exit run() {
        Job job = prepare();
        try {
            return new Route(this, job).run();
        } catch (UnreachableException e) {
            if (!e.everConnected() || job.howToResume().isEmpty()) {
                throw e;
            }
            console().note("error: " + e.getMessage());
            return notYetKnown(job);
        }
    }

    String model() {
        return Names.MODEL.check("model", explicitModel().orElse(Models.DEFAULT));
    }

    final Optional<String> explicitModel() {
        return Optional.ofNullable(model)
                .or(() -> Optional.ofNullable(provider))
                .or(() -> berth().variable("BERTH_MODEL"));
    }

    /** The image that a local engine uses for every base, for the commands whose {@code --image} means that. */
    @Nullable
    String engineImage() {
        return null;
    }

    /** Whether {@code --provider} makes its model if it is missing. */
    boolean addsProvidersModel() {
        return true;
    }

    final void requireProvidersModel(BerthClient client) {
        if (provider != null && addsProvidersModel()) {
            Models.require(client, model(), provider);
        }
    }

    final Deadline deadline() {
        return timeout == null ? Deadline.NEVER : Deadline.after(timeout);
    }

    final Exit notYetKnown(Job job) {
        job.howToResume().ifPresent(how -> console().note("the outcome is not yet known; " + how));
        return Exit.NOT_YET_KNOWN;
    }

    /** The command line that waits for a request, wherever this command found it. */
    final String waitCommand(String model, String id) {
        return "berth request " + id + " --wait" + whereItIs(model);
    }

    final String retryCommand(String model, String id) {
        return "berth retry " + id + whereItIs(model);
    }

    private String whereItIs(String model) {
        return " -m " + model + flag("--url", url) + flag("--ca-cert", caCert) + flag("--data-dir", dataDir);
    }

    /** Prints a summary in the chosen format. */
    final void report(BerthClient client, Summary summary) {
        if (format != Format.TABLE) {
            console().document(format, summary);
        } else if (StackReport.suits(summary)) {
            StackReport.print(console(), summary, client.items(summary));
        } else {
            SummaryReport.print(console(), summary, client.items(summary));
        }
    }

    private static String flag(String name, @Nullable Object value) {
        if (value == null) {
            return "";
        }
        String text = value.toString();
        return " " + name + " " + (text.matches("[\\w./:@+=-]+") ? text : "'" + text.replace("'", "'\\''") + "'");
    }
}
