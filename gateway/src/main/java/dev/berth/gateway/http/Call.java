package dev.berth.gateway.http;

import static java.util.Objects.requireNonNull;

import dev.berth.gateway.access.Caller;
import dev.berth.gateway.kafka.Trace;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Durations;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** One authenticated call. */
record Call(RoutingContext context, Caller caller, Query query, Reply reply) {
    private static final int TYPICAL_PAGE_BYTES = 64 * 1024;
    private static final Duration BODY_PATIENCE = Duration.ofSeconds(30);

    Vertx vertx() {
        return context.vertx();
    }

    HttpServerRequest request() {
        return context.request();
    }

    String path(String name) {
        return requireNonNull(context.pathParam(name));
    }

    /** The model in the path, once it is known that the caller may read it. */
    String model() {
        String model = path("model");
        caller.checkReads(model);
        return model;
    }

    Map<String, String> trace() {
        return Trace.read(request()::getHeader);
    }

    /** Fails as soon as the body is past the limit. The rest is then read and dropped, so the sender hears why. */
    Future<byte[]> body() {
        Buffers buffers = reply.buffers();
        buffers.checkRoom();
        Promise<Buffer> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        long timer = vertx().setTimer(
                        BODY_PATIENCE.toMillis(),
                        late -> whole.tryFail(new Refusal(
                                ErrorCode.INVALID_REQUEST,
                                "the body did not arrive within " + Durations.format(BODY_PATIENCE))));
        request()
                .exceptionHandler(
                        broken -> whole.tryFail(new Refusal(ErrorCode.INVALID_REQUEST, "the body was cut short")));
        request().endHandler(end -> whole.tryComplete(body));
        request().handler(chunk -> {
            if (whole.future().isComplete()) {
                return;
            }
            try {
                buffers.checkRoom();
                checkSize(body.length() + chunk.length());
                buffers.hold(chunk.length());
                body.appendBuffer(chunk);
            } catch (Refusal refusal) {
                whole.fail(refusal);
            }
        });
        return whole.future()
                .andThen(done -> {
                    vertx().cancelTimer(timer);
                    buffers.release(body.length());
                    // The handlers would otherwise keep the body for as long as the call waits.
                    request().handler(null).endHandler(null).exceptionHandler(null);
                })
                .map(Buffer::getBytes);
    }

    /** Answers with JSON that may take a while to read from disk. */
    void answerOffLoop(Supplier<byte[]> reader) {
        Buffers buffers = reply.buffers();
        buffers.checkRoom();
        // The size is not known yet. Holding a typical one bounds the queue for the reading threads.
        buffers.hold(TYPICAL_PAGE_BYTES);
        Future<byte[]> read =
                vertx().executeBlocking(reader::get, false).andThen(done -> buffers.release(TYPICAL_PAGE_BYTES));
        reply.after(read, json -> reply.json(200, json));
    }

    static void checkSize(long bytes) {
        if (bytes > Limits.REQUEST_BYTES) {
            throw Fault.of(ErrorCode.LIMIT_EXCEEDED, "a request is limited to " + Limits.REQUEST_BYTES / 1024 + " KiB")
                    .withHint("use count for machines that are alike, or split it into several requests")
                    .refusal();
        }
    }
}
