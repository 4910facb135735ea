package dev.berth.cli.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    @TempDir
    Path outside;

    @Test
    void unpackedOutsideTheCheckoutItRunsTheReadmesJobAndCompletesCommands() throws IOException {
        try (Launcher launcher = new Launcher()) {
            String name = launcher.berth("--version").exits(0).out().strip().replace(' ', '-');
            Path folder = Files.createDirectory(outside.resolve("with a space"));
            launcher.program("tar", "-xzf", Launcher.CHECKOUT.resolve("cli/target/" + name + ".tar.gz"), "-C", folder)
                    .end()
                    .exits(0);
            Path top = folder.resolve(name);
            Path link = Files.createSymbolicLink(outside.resolve("berth"), top.resolve("bin/berth"));

            Printed run = launcher.program(link, "run", top.resolve("examples/machines.yaml"))
                    .end()
                    .exits(0);
            Printed completed = launcher.program("bash", "-c", """
                    source "$0"; COMP_WORDS=(berth add-machine --const); COMP_CWORD=2; COMP_LINE="${COMP_WORDS[*]}"
                    _complete_berth; echo "${COMPREPLY[@]}"
                    """, top.resolve("completion/berth.bash"))
                    .end();

            assertThat(run.lines()).contains("created machine 3");
            assertThat(run.err()).isEmpty();
            assertThat(completed.lines()).containsExactly("--constraints");
            assertThat(folder.toFile().list()).containsExactly(name);
            assertThat(top.resolve("berth").toRealPath()).isEqualTo(link.toRealPath());
            assertThat(top.resolve("examples/batch/borrow.sh")).isExecutable();
        }
    }
}
