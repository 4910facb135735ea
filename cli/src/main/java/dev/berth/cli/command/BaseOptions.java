package dev.berth.cli.command;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A base and constraints, of machines or as a model's defaults. */
class BaseOptions {
    @Option(
            names = {"--base", "--series"},
            paramLabel = "BASE",
            description = "The operating system, such as ubuntu@24.04 or noble.")
    @Nullable
    String base;

    @Option(names = "--constraints", paramLabel = "CONSTRAINTS", description = "Such as \"mem=4G cores=2\".")
    List<String> constraints = new ArrayList<>();

    final @Nullable String constraints() {
        return constraints.isEmpty() ? null : String.join(" ", constraints);
    }
}
