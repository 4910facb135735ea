package dev.berth.gateway.http;

import dev.berth.gateway.submit.Watch;
import io.vertx.core.buffer.Buffer;

/** A request's summary as server-sent events: at once, then as it changes, and last when it is final. */
record EventStream(Reply reply, Watch watch) {
    private static final long MIN_GAP_MILLIS = 200;
    private static final long KEEP_ALIVE_MILLIS = 15_000;

    void start() {
        Buffer first = event();
        reply.startStream("text/event-stream");
        send(first);
    }

    private Buffer event() {
        byte[] summary = watch.summaryJson();
        reply.checkRoomFor(summary.length);
        return Buffer.buffer("event: summary\ndata: ").appendBytes(summary).appendString("\n\n");
    }

    /** Each event replaces those before it, so a slow reader gets fewer and nothing queues up. */
    private void send(Buffer text) {
        long seen = watch.news();
        boolean last = watch.isOver() || watch.isAbandoned();
        var written = reply.write(text).otherwiseEmpty();
        if (last) {
            reply.endStream();
            return;
        }
        var due = written.compose(out -> watch.until(Watch::isOver, MIN_GAP_MILLIS))
                .compose(paused -> watch.until(each -> each.news() != seen, KEEP_ALIVE_MILLIS));
        reply.after(due, unused -> send(watch.news() == seen ? Buffer.buffer(": waiting\n\n") : event()));
    }
}
