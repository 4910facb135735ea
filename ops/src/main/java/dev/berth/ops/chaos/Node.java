package dev.berth.ops.chaos;

import static com.google.common.base.Verify.verify;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.berth.ops.bench.Daemon;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server of a fleet, through all its restarts. */
final class Node implements AutoCloseable {
    private final String name;
    private final int port;
    private final Path folder;
    private final ProcessBuilder command;
    private final Supplier<Future<?>> probe;
    private final List<String> crashes = new CopyOnWriteArrayList<>();
    private volatile Daemon daemon;
    private volatile @Nullable Daemon stopped;

    /** Starts it. It keeps its files in the folder, and its log beside that. The probe succeeds once it serves. */
    Node(Path folder, int port, ProcessBuilder command, Supplier<Future<?>> probe) {
        this.name = folder.getFileName().toString();
        this.port = port;
        this.folder = folder;
        this.command = command;
        // The trial's few threads play all the callers and the provider, and must not be starved by the servers' many.
        command.command().addAll(0, List.of("nice", "-n", "8"));
        this.probe = probe;
        daemon = launch();
    }

    int port() {
        return port;
    }

    Path folder() {
        return folder;
    }

    void start() {
        daemon = launch();
    }

    void awaitReady() {
        daemon.awaitAnswer(probe);
    }

    /** Starts it again if it has stopped by itself, as a supervisor would, and keeps that on record. */
    void revive() {
        if (!daemon.process().isAlive()) {
            noteCrash();
            start();
        }
    }

    List<String> crashes() {
        noteCrash();
        return crashes;
    }

    void kill() {
        noteCrash();
        stopped = daemon;
        daemon.kill();
    }

    void terminate() {
        noteCrash();
        stopped = daemon;
        daemon.close();
    }

    void pause() {
        signal("STOP");
    }

    void resume() {
        signal("CONT");
    }

    void wipe() {
        try {
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        kill();
    }

    @Override
    public String toString() {
        return name;
    }

    private void noteCrash() {
        if (!daemon.process().isAlive() && !daemon.equals(stopped)) {
            stopped = daemon;
            String crash = name + " exited with " + daemon.process().exitValue();
            Journal.note("%s", crash);
            crashes.add(crash);
        }
    }

    private Daemon launch() {
        try {
            return new Daemon(command, folder.resolveSibling(name + ".log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void signal(String signal) {
        try {
            Process kill = new ProcessBuilder(
                            "kill", "-" + signal, Long.toString(daemon.process().pid()))
                    .start();
            verify(kill.onExit().join().exitValue() == 0 || !daemon.process().isAlive(), "cannot signal %s", name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
