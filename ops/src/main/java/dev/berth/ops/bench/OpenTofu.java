package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Applies, applies again and destroys resources of the built-in type, which creates nothing. */
final class OpenTofu implements Peer {
    private static final String CONFIGURATION = """
            resource "terraform_data" "machine" {
              count = %d
              input = "machine-${count.index}"
            }
            """;

    @Override
    public String name() {
        return "opentofu";
    }

    @Override
    public int size() {
        return Stacks.OF_MACHINES.size();
    }

    /** Each command is a new process, so no run is warmer than another. */
    @Override
    public int mostWarmRuns() {
        return 0;
    }

    @Override
    public Started start(Workshop workshop) throws IOException {
        Tofu tofu = new Tofu(
                workshop,
                workshop.install("opentofu", "1.11.5", "tofu"),
                Files.createFile(workshop.file("empty.tfrc")));
        return size -> {
            Files.writeString(workshop.file("main.tf"), CONFIGURATION.formatted(size));
            tofu.run("initialized", "init");
            return List.of(
                    new Figure("apply", tofu.run(" " + size + " added", "apply", "-auto-approve"), "s"),
                    new Figure(
                            "unchanged apply",
                            tofu.run(" 0 added, 0 changed, 0 destroyed", "apply", "-auto-approve"),
                            "s"),
                    new Figure("destroy", tofu.run(" " + size + " destroyed", "destroy", "-auto-approve"), "s"));
        };
    }

    private record Tofu(Workshop workshop, Path program, Path settings) {
        double run(String expected, Object... arguments) {
            ProcessBuilder command = Workshop.command(program, arguments);
            command.environment()
                    .putAll(Map.of(
                            "TF_CLI_ARGS",
                            "-no-color",
                            "TF_IN_AUTOMATION",
                            "1",
                            "TF_CLI_CONFIG_FILE",
                            settings.toString()));
            Workshop.Finished finished = workshop.run(command, 0);
            verify(finished.output().contains(expected), "%s did not say \"%s\"", command.command(), expected);
            return finished.seconds();
        }
    }
}
