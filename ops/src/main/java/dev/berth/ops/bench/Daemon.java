package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.Uninterruptibles;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A server in a process of its own. */
public final class Daemon implements AutoCloseable {
    static final double MIB = 1 << 20;
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Process process;
    private final Path log;

    public Daemon(ProcessBuilder command, Path log) throws IOException {
        this.log = log;
        process = command.redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    /** Makes the call until it succeeds. */
    public void awaitAnswer(Supplier<Future<?>> call) {
        long start = System.nanoTime();
        while (!call.get().map(true).otherwise(false).await()) {
            verify(
                    process.isAlive() && Figure.secondsSince(start) < START_LIMIT.toSeconds(),
                    "it did not start: see %s",
                    log);
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    public Process process() {
        return process;
    }

    long pid() {
        return process.pid();
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    double residentMib() throws IOException {
        return memoryMib("VmRSS:");
    }

    double peakResidentMib() throws IOException {
        return memoryMib("VmHWM:");
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
        kill();
    }

    private double memoryMib(String field) throws IOException {
        String line = Files.readAllLines(Path.of("/proc", "" + pid(), "status")).stream()
                .filter(each -> each.startsWith(field))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(line)) / 1024.0;
    }
}
