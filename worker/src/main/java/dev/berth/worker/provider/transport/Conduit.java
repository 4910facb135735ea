package dev.berth.worker.provider.transport;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Bytes to and from a peer, for one thread at a time. Every kind of conduit times out the same way: by closing. */
public final class Conduit implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Conduit.class);
    private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder()
                    .setNameFormat("berth-conduit-timer")
                    .setDaemon(true)
                    .build());

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private final InputStream in;
    private final OutputStream out;
    private final Closeable ends;
    private @Nullable Future<?> closing;
    private boolean timedOut;
    private boolean closed;

    /** Closing {@code ends}, from any thread, must end a read or write that is blocked. */
    public Conduit(InputStream in, OutputStream out, Closeable ends) {
        this.in = in;
        this.out = out;
        this.ends = ends;
    }

    public InputStream in() {
        return in;
    }

    public OutputStream out() {
        return out;
    }

    /** Closes it after the delay, unless {@link #keepOpen} comes first. */
    public synchronized void closeIn(Duration delay) {
        keepOpen();
        closing = TIMER.schedule(this::timeOut, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Stops the timer. False if it is too late. */
    public synchronized boolean keepOpen() {
        if (closing != null) {
            closing.cancel(false);
            closing = null;
        }
        return !timedOut;
    }

    @Override
    public void close() {
        synchronized (this) {
            keepOpen();
            if (closed) {
                return;
            }
            closed = true;
        }
        try {
            ends.close();
        } catch (IOException e) {
            LOG.debug("a connection did not close cleanly", e);
        }
    }

    private void timeOut() {
        synchronized (this) {
            if (closing == null) {
                return;
            }
            timedOut = true;
        }
        close();
    }
}
