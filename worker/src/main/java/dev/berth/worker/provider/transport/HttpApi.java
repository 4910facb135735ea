package dev.berth.worker.provider.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.PercentEscaper;
import dev.berth.schemas.text.Durations;
import dev.berth.schemas.text.Json;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Blocking JSON calls to one daemon, from any number of threads, over connections that are kept for a while. */
public final class HttpApi implements AutoCloseable {
    public static final Duration TIMEOUT = Duration.ofSeconds(10);
    // Short, since an idle tunnel holds a process in the machine that it passes through.
    private static final Duration IDLE = Duration.ofSeconds(5);
    private static final PercentEscaper ESCAPER = new PercentEscaper("-._", false);

    private final Dialer dialer;
    private final Deque<Wire> idle = new ConcurrentLinkedDeque<>();

    public HttpApi(Dialer dialer) {
        this.dialer = dialer;
    }

    public record Reply(int status, String body) {
        public JsonNode json() throws IOException {
            return Json.MAPPER.readTree(body);
        }
    }

    /** Makes text one segment of a path, or one value in a query. */
    public static String escape(String text) {
        return ESCAPER.escape(text);
    }

    /** The call must be safe to repeat: if a kept connection turns out to be dead, it goes again on a new one. */
    public Reply call(String method, String path, @Nullable Object body, Duration timeout) throws IOException {
        byte[] json = body == null ? new byte[0] : Json.write(body);
        for (Wire kept = idle.pollFirst(); kept != null; kept = idle.pollFirst()) {
            if (kept.conduit.keepOpen()) {
                try {
                    return exchange(kept, request(method, path, json), timeout);
                } catch (SocketTimeoutException e) {
                    throw e;
                } catch (IOException dead) {
                    break;
                }
            }
        }
        return exchange(new Wire(dialer.dial()), request(method, path, json), timeout);
    }

    /** Opens a WebSocket, and returns the bytes of its binary messages. */
    public Conduit webSocket(String path) throws IOException {
        return WebSocket.open(new Wire(dialer.dial()), path);
    }

    @Override
    public void close() {
        for (Wire kept = idle.pollFirst(); kept != null; kept = idle.pollFirst()) {
            kept.conduit.close();
        }
    }

    private Reply exchange(Wire wire, FullHttpRequest request, Duration timeout) throws IOException {
        wire.conduit.closeIn(timeout);
        FullHttpResponse response;
        try {
            wire.send(request);
            response = wire.response();
        } catch (IOException e) {
            boolean timedOut = !wire.conduit.keepOpen();
            wire.conduit.close();
            throw timedOut
                    ? new SocketTimeoutException("no answer from the daemon in " + Durations.format(timeout))
                    : e;
        }
        Reply reply = new Reply(response.status().code(), new String(ByteBufUtil.getBytes(response.content()), UTF_8));
        if (HttpUtil.isKeepAlive(response)) {
            wire.conduit.closeIn(IDLE);
            idle.addFirst(wire);
        } else {
            wire.conduit.close();
        }
        return reply;
    }

    private static FullHttpRequest request(String method, String path, byte[] json) {
        FullHttpRequest request = new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.valueOf(method), path, Unpooled.wrappedBuffer(json));
        request.headers()
                .set(HttpHeaderNames.HOST, "localhost")
                .set(HttpHeaderNames.USER_AGENT, "berth")
                .set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, json.length);
        return request;
    }
}
