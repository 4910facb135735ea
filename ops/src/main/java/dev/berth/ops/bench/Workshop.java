package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.stream.Stream;

/** A scratch folder, and the programs that run in it. */
public final class Workshop implements AutoCloseable {
    public static final Path CHECKOUT =
            Path.of(System.getProperty("berth.checkout", ".")).toAbsolutePath();
    private static final Path TARGET = CHECKOUT.resolve("ops/target");
    private static final Path PEERS = Optional.ofNullable(System.getenv("BERTH_PEERS_DIR"))
            .map(Path::of)
            .orElse(TARGET.resolve("peers"))
            .toAbsolutePath();

    /** What a program printed, and how long it ran. */
    record Finished(String output, double seconds) {}

    private final Path folder = Files.createTempDirectory(Files.createDirectories(TARGET), "bench");
    private final Deque<Daemon> daemons = new ArrayDeque<>();
    private boolean discard;

    public Workshop() throws IOException {}

    public Path file(String name) {
        return folder.resolve(name);
    }

    /** A program from conda-forge, which is installed on first use. */
    Path install(String packageName, String version, String program) {
        Path prefix = PEERS.resolve(packageName + "-" + version);
        Path installed = prefix.resolve("bin").resolve(program);
        if (!Files.isExecutable(installed)) {
            run(
                    command(
                            Path.of("micromamba"),
                            "create",
                            "--yes",
                            "--override-channels",
                            "--channel=conda-forge",
                            "--root-prefix=" + PEERS.resolve("mamba"),
                            "--prefix=" + prefix,
                            packageName + "=" + version),
                    0);
        }
        return installed;
    }

    public static ProcessBuilder command(Path program, Object... arguments) {
        ProcessBuilder command = new ProcessBuilder(program.toString());
        Stream.of(arguments).forEach(argument -> command.command().add(argument.toString()));
        return command;
    }

    Daemon serve(String name, ProcessBuilder command) throws IOException {
        daemons.push(new Daemon(command, file(name + ".log")));
        return daemons.element();
    }

    /** Runs a program to its end, which must be with that status. */
    Finished run(ProcessBuilder command, int status) {
        Path output = file("command.out");
        Path errors = file("command.err");
        command.directory(folder.toFile()).redirectOutput(output.toFile()).redirectError(errors.toFile());
        try {
            long start = System.nanoTime();
            Process process = command.start();
            process.getOutputStream().close();
            int actual = process.onExit().join().exitValue();
            double seconds = Figure.secondsSince(start);
            verify(actual == status, "%s exited with %s: see %s", command.command(), actual, errors);
            return new Finished(Files.readString(output), seconds);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Without this, the logs and the data stay for a look at what went wrong. */
    public void discardOnClose() {
        discard = true;
    }

    @Override
    public void close() throws IOException {
        daemons.forEach(Daemon::close);
        if (discard) {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } else {
            System.err.println("the logs are in " + folder);
        }
    }
}
