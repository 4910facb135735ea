package dev.berth.cli.fleet;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a process has started. Parts stop in the reverse order, once, whichever thread asks. */
public final class Parts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final CompletableFuture<Throwable> fatal = new CompletableFuture<>();

    public synchronized <T extends AutoCloseable> T add(T part) {
        started.push(part);
        return part;
    }

    /** Reports an error that a part cannot carry on from. */
    public void fail(Throwable cause) {
        fatal.complete(cause);
    }

    /** Completes with the first such error. */
    public CompletableFuture<Throwable> fatal() {
        return fatal;
    }

    @Override
    public synchronized void close() {
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (Exception e) {
                LOG.error("a part did not stop cleanly", e);
            }
        }
    }
}
