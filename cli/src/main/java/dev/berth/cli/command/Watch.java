package dev.berth.cli.command;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.ProblemException;
import dev.berth.cli.client.UnreachableException;
import dev.berth.cli.report.Console;
import dev.berth.cli.report.Progress;
import dev.berth.schemas.summary.Summary;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/** Shows a request's progress on a terminal while something else waits for its end. */
final class Watch {
    // Most requests end sooner, and then no bar flickers.
    private static final long QUIET_MILLIS = 300;

    private Watch() {}

    static Summary during(Console console, BerthClient client, String model, String id, Supplier<Summary> waiting) {
        if (!console.terminal()) {
            return waiting.get();
        }
        try (Progress progress = new Progress(console, "items")) {
            Thread watcher = new Thread(() -> follow(client, model, id, progress), "berth-progress");
            watcher.setDaemon(true);
            watcher.start();
            try {
                return waiting.get();
            } finally {
                watcher.interrupt();
            }
        }
    }

    private static void follow(BerthClient client, String model, String id, Progress progress) {
        try {
            while (true) {
                Thread.sleep(QUIET_MILLIS);
                followOnce(client, model, id, progress);
            }
        } catch (InterruptedException | CancellationException ended) {
            Thread.currentThread().interrupt();
        }
    }

    private static void followOnce(BerthClient client, String model, String id, Progress progress) {
        try {
            client.follow(model, id, summary -> progress.show(summary.counts()));
        } catch (ProblemException | UnreachableException notYet) {
            // No worker has taken the request up, or the gateway is away. The thread that waits reports what lasts.
        }
    }
}
