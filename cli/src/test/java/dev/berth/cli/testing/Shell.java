package dev.berth.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.Berth;
import dev.berth.cli.report.Console;
import dev.berth.cli.report.Status;
import dev.berth.schemas.inventory.MachineView;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs berth commands in this JVM, in an environment that holds only what a test puts there. */
public record Shell(Map<String, String> environment, String input, boolean terminal) {
    /** The data folder is {@code berth} inside this one. */
    public static Shell in(Path stateFolder) {
        return new Shell(Map.of("XDG_STATE_HOME", stateFolder.toString()), "", false);
    }

    public Shell with(String name, Object value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value.toString());
        return new Shell(more, input, terminal);
    }

    public Shell withInput(String text) {
        return new Shell(environment, text, terminal);
    }

    public Shell onTerminal() {
        return new Shell(environment, input, true);
    }

    /** The command's words are split at spaces; each further argument is one word. */
    public Printed berth(String command, Object... more) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Console console = new Console(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                terminal,
                terminal);
        int status =
                new Berth(environment, console).execute(words(command, more).toArray(String[]::new));
        return new Printed(status, out.toString(), err.toString());
    }

    public List<MachineView> machines() {
        return berth("status --format json").exits(0).json(Status.class).machines();
    }

    static List<String> words(String command, Object... more) {
        return Stream.concat(Stream.of(command.split(" ", -1)), Stream.of(more).map(Object::toString))
                .toList();
    }
}
