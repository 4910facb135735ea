package dev.berth.gateway.kafka;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.function.Consumer;

/** A thread that runs until it is closed, which interrupts it. Any other end is fatal. */
public final class Loop implements AutoCloseable {
    public interface Body {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean closed;

    public Loop(String name, Body body, Consumer<Throwable> onFatal) {
        thread = new Thread(
                () -> {
                    try {
                        body.run();
                    } catch (InterruptedException | RuntimeException | Error e) {
                        if (!closed) {
                            onFatal.accept(e);
                        }
                    }
                },
                "berth-gateway-" + name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Asks it to end, without waiting. */
    public void stop() {
        if (!closed) {
            closed = true;
            thread.interrupt();
        }
    }

    @Override
    public void close() {
        stop();
        // Whoever is told of a fatal error may close the gateway from this very thread.
        if (!thread.equals(Thread.currentThread())) {
            Uninterruptibles.joinUninterruptibly(thread);
        }
    }
}
