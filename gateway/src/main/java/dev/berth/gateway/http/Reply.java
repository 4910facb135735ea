package dev.berth.gateway.http;

import dev.berth.gateway.gather.Problems;
import dev.berth.gateway.gather.RequestName;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.text.Json;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The answer to one call. Whatever goes wrong on the way to it becomes a problem. */
final class Reply {
    static final String JSON = "application/json";

    private static final int SHORT_ANSWER_BYTES = 4096;
    private static final Logger LOG = LoggerFactory.getLogger(Reply.class);

    private final RoutingContext context;
    private final HttpServerResponse response;
    private final Buffers buffers;
    private final List<Runnable> onEnd = new ArrayList<>();
    private @Nullable RequestName subject;
    private long unreadBytes;
    private boolean ended;

    Reply(RoutingContext context, Buffers buffers) {
        this.context = context;
        this.buffers = buffers;
        response = context.response();
        context.addEndHandler(end -> {
            ended = true;
            onEnd.forEach(Runnable::run);
        });
    }

    /** The problem for any failure. One that is not a refusal is logged, and its text is kept from the caller. */
    static Problem problem(Throwable failure, @Nullable RequestName subject) {
        if (failure instanceof Refusal refusal) {
            return Problems.of(refusal.fault(), subject);
        }
        LOG.error("A call failed", failure);
        return Problems.of(Fault.of(ErrorCode.INTERNAL, "the gateway failed; its log has the cause"), subject);
    }

    Buffers buffers() {
        return buffers;
    }

    /** Whether the answer is complete or the caller has gone. */
    boolean isEnded() {
        return ended || response.ended();
    }

    long unreadBytes() {
        return unreadBytes;
    }

    void onEnd(Runnable action) {
        if (ended) {
            action.run();
        } else {
            onEnd.add(action);
        }
    }

    /** Names the request in any problem, so that a sender whose id was generated can send it again. */
    void about(RequestName request) {
        subject = request;
    }

    Reply header(CharSequence name, String value) {
        response.putHeader(name, value);
        return this;
    }

    void guard(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** Takes the next step when the future has succeeded, if the caller is still there. */
    <T> void after(Future<T> future, Consumer<T> step) {
        future.onComplete(
                value -> {
                    if (!isEnded()) {
                        guard(() -> step.accept(value));
                    }
                },
                this::fail);
    }

    void json(int status, byte[] json) {
        checkRoomFor(json.length);
        send(status, JSON, json);
    }

    /** Many callers can be due a long answer at one moment. A short one is no more to hold than its refusal. */
    void checkRoomFor(int bytes) {
        if (bytes > SHORT_ANSWER_BYTES) {
            buffers.checkRoom();
        }
    }

    void problem(Problem problem) {
        if (problem.status() == 503) {
            header(HttpHeaders.RETRY_AFTER, "1");
        } else if (problem.status() == 401) {
            header("www-authenticate", "Bearer");
        }
        send(problem.status(), "application/problem+json", Json.write(problem));
    }

    void startStream(String contentType) {
        headers(200, contentType).setChunked(true).writeHead();
    }

    /** Completes when the bytes have left for the caller. */
    Future<Void> write(Buffer bytes) {
        return track(bytes.length(), response.write(bytes));
    }

    void endStream() {
        response.end();
    }

    private void fail(Throwable failure) {
        Problem problem = problem(failure, subject);
        if (isEnded()) {
            return;
        }
        if (response.headWritten()) {
            hangUp();
        } else {
            problem(problem);
        }
    }

    private void send(int status, String contentType, byte[] body) {
        track(body.length, headers(status, contentType).end(Buffer.buffer(body)));
    }

    private HttpServerResponse headers(int status, String contentType) {
        return response.setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, contentType)
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                .putHeader("x-content-type-options", "nosniff");
    }

    /** Counts bytes against the bound until they are out, and hangs up on a caller that does not read them. */
    private Future<Void> track(int bytes, Future<Void> written) {
        if (written.isComplete()) {
            return written;
        }
        buffers.hold(bytes);
        unreadBytes += bytes;
        long timer = context.vertx().setTimer(buffers.readPatience().toMillis(), late -> hangUp());
        return written.andThen(out -> {
            context.vertx().cancelTimer(timer);
            buffers.release(bytes);
            unreadBytes -= bytes;
        });
    }

    private void hangUp() {
        // Closing the connection the usual way would first wait for the unread bytes to go out.
        var unused = ((ConnectionBase) context.request().connection())
                .channelHandlerContext()
                .close();
    }
}
