package dev.berth.ops.chaos;

import dev.berth.ops.bench.Workshop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Options for many JVMs that restart all the time on a few cores. */
final class LeanJvm {
    private LeanJvm() {}

    static List<String> options() throws IOException {
        List<String> options = new ArrayList<>(
                List.of("-Xms192m", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
        // The launcher's class archive halves the cost of a start. One that does not fit is passed over.
        try (Stream<Path> built = Files.list(Workshop.CHECKOUT.resolve("cli/target"))) {
            built.filter(file -> file.toString().endsWith(".jsa"))
                    .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .ifPresent(archive -> options.add("-XX:SharedArchiveFile=" + archive));
        }
        return options;
    }
}
