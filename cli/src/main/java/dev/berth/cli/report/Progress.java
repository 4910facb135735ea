package dev.berth.cli.report;

import dev.berth.schemas.summary.Counts;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import org.jspecify.annotations.Nullable;

/** A progress bar on a terminal, and nothing elsewhere. It leaves no trace once closed. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 78;
    private static final int REDRAW_MILLIS = 100;
    private static final String CLEAR_LINE = "\r\033[K";

    private final Console console;
    private final String noun;
    private @Nullable ProgressBar bar;
    private volatile boolean closed;

    public Progress(Console console, String noun) {
        this.console = console;
        this.noun = noun;
    }

    public synchronized void show(Counts counts) {
        if (closed || !console.terminal() || counts.total() == 0) {
            return;
        }
        if (bar == null) {
            bar = new ProgressBarBuilder()
                    .setTaskName(noun)
                    .setInitialMax(counts.total())
                    .setUpdateIntervalMillis(REDRAW_MILLIS)
                    .continuousUpdate()
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                    .build();
        }
        bar.maxHint(counts.total())
                .stepTo(counts.succeeded() + counts.failed())
                .setExtraMessage(counts.failed() == 0 ? "" : counts.failed() + " failed");
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (bar != null) {
            bar.close();
            draw("");
        }
    }

    private void draw(String text) {
        synchronized (console.err()) {
            if (!closed || text.isEmpty()) {
                console.err().print(CLEAR_LINE + text);
                console.err().flush();
            }
        }
    }
}
