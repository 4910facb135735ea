package dev.berth.gateway.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.gateway.gather.Problems;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.submit.Submitter;
import dev.berth.gateway.submit.Watch;
import dev.berth.gateway.submit.Watches;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.text.Names;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Many requests in one call: a request a line in, and an answer a line out, in the same order. The body is read only
 * as fast as requests are answered and answers are read.
 */
final class BulkSubmission {
    private static final int WINDOW = 4000;
    private static final int MAX_UNSTORED_BYTES = 4 << 20;
    // Many HTTP clients read nothing until they have sent everything, so a fair amount of answers has to wait here.
    private static final int MAX_UNREAD_BYTES = 48 << 20;
    private static final int WRITE_BYTES = 1 << 20;
    private static final int SMALL_LINE_BYTES = 4096;
    // The rest of the bound is kept for single calls.
    private static final int SHARE_OF_WATCHES = Watches.MAX * 3 / 4;

    private record Line(long number, long length, Buffer text) {}

    /** A line that has been taken up, and its answer to come. */
    private record Open(
            long number,
            @Nullable RequestName name,
            @Nullable Watch watch,
            Future<Watch> settled) {}

    private final Call call;
    private final Reply reply;
    private final SubmitRoutes routes;
    private final @Nullable String key;
    private final Duration wait;
    private final Deque<Line> arrived = new ArrayDeque<>();
    private final Deque<Open> open = new ArrayDeque<>();
    private final Lines lines = new Lines(
            Limits.REQUEST_BYTES, (number, length, text) -> arrived.add(new Line(number, length, Buffer.buffer(text))));
    private long unstoredBytes;
    private long heldBytes;
    private boolean bodyEnded;
    private boolean stepQueued;

    /** A line without an id gets the key and its number, if there is a key. */
    BulkSubmission(Call call, SubmitRoutes routes, @Nullable String key, Duration wait) {
        this.call = call;
        this.routes = routes;
        this.key = key;
        this.wait = wait;
        reply = call.reply();
    }

    void start() {
        reply.onEnd(() -> {
            open.stream().map(Open::watch).filter(Objects::nonNull).forEach(Watch::close);
            reply.buffers().release(heldBytes);
        });
        call.request().handler(chunk -> {
            lines.accept(chunk.getBytes());
            reply.guard(this::step);
        });
        call.request().endHandler(end -> {
            lines.endLine();
            bodyEnded = true;
            reply.guard(this::step);
        });
        reply.startStream(SubmitRoutes.NDJSON);
    }

    private void step() {
        if (reply.isEnded()) {
            return;
        }
        writeAnswers();
        while (!arrived.isEmpty() && hasRoom()) {
            Open line = takeUp(arrived.remove());
            open.add(line);
            line.settled().onComplete(settled -> queueStep());
        }
        long holding = lines.held()
                + arrived.stream().mapToLong(line -> line.text().length()).sum();
        if (holding > Math.max(heldBytes, SMALL_LINE_BYTES) && arrived.isEmpty()) {
            // Half a long line cannot be put aside, so past the bound the call is cut off.
            reply.buffers().checkRoom();
        }
        reply.buffers().hold(holding - heldBytes);
        heldBytes = holding;
        if (!bodyEnded && arrived.isEmpty()) {
            call.request().resume();
        } else if (!bodyEnded) {
            call.request().pause();
        } else if (arrived.isEmpty() && open.isEmpty()) {
            reply.endStream();
        }
    }

    /** Whatever happens in one turn of the event loop is answered in one write. */
    private void queueStep() {
        if (!stepQueued) {
            stepQueued = true;
            call.vertx().runOnContext(next -> {
                stepQueued = false;
                reply.guard(this::step);
            });
        }
    }

    private boolean hasRoom() {
        return open.isEmpty()
                || (open.size() < WINDOW
                        && unstoredBytes < MAX_UNSTORED_BYTES
                        && routes.watches().size() < SHARE_OF_WATCHES);
    }

    private Open takeUp(Line line) {
        RequestName name = null;
        try {
            Call.checkSize(line.length());
            ObjectNode tree = Requests.tree(line.text().getBytes());
            RequestName given =
                    new RequestName(tree.path("model").asText(), tree.path("id").asText());
            if (Names.MODEL.allows(given.model()) && Names.REQUEST.allows(given.id())) {
                name = given;
            }
            Request request = SubmitRoutes.read(tree, key == null ? null : key + "-" + line.number());
            name = RequestName.of(request);
            call.caller().checkSubmits(request);
            Submitter.Sent sent = routes.submit(call, request, wait);
            unstoredBytes += sent.bytes();
            sent.stored().onComplete(stored -> {
                unstoredBytes -= sent.bytes();
                queueStep();
            });
            return new Open(line.number(), name, sent.watch(), sent.settled());
        } catch (Refusal refusal) {
            return new Open(line.number(), name, null, Future.failedFuture(refusal));
        }
    }

    private void writeAnswers() {
        Buffer answers = Buffer.buffer();
        boolean readerKeepsUp = reply.unreadBytes() == 0
                || (reply.unreadBytes() < MAX_UNREAD_BYTES && !reply.buffers().isFull());
        while (readerKeepsUp
                && answers.length() < WRITE_BYTES
                && !open.isEmpty()
                && open.element().settled().isComplete()) {
            Open line = open.remove();
            Optional.ofNullable(line.watch()).ifPresent(Watch::close);
            answers.appendBytes(answer(line)).appendByte((byte) '\n');
        }
        if (answers.length() > 0) {
            reply.write(answers).onComplete(written -> queueStep());
            queueStep();
        }
    }

    private static byte[] answer(Open line) {
        if (line.settled().succeeded()) {
            Watch watch = line.settled().result();
            return watch.problem().map(Json::write).orElseGet(watch::summaryJson);
        }
        Fault fault = ((Refusal) line.settled().cause()).fault();
        return Json.write(
                Problems.of(fault.withMessage("line " + line.number() + ": " + fault.message()), line.name()));
    }
}
