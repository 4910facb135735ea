package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.command.Berth;
import dev.berth.cli.report.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Console console = new Console(
                System.in,
                new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                // Java 17 cannot tell whether standard error is a terminal, so the launcher does.
                Boolean.getBoolean("berth.terminal"),
                Boolean.getBoolean("berth.colour"));
        System.exit(new Berth(System.getenv(), console).execute(arguments));
    }
}
