package dev.berth.ops.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A light client for Berth, its peers and the engines' own APIs. It shares the machine with what it times. */
public final class Http implements AutoCloseable {
    static final int MAX_CONNECTIONS = 256;
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Vertx VERTX = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

    private final HttpClient client;
    private final SocketAddress server;
    private final Map<String, String> headers;

    Http(SocketAddress server, Map<String, String> headers, HttpClientOptions options) {
        client = VERTX.createHttpClient(options, new PoolOptions().setHttp1MaxSize(MAX_CONNECTIONS));
        this.server = server;
        this.headers = headers;
    }

    public static Http overUnixSocket(String path) {
        return new Http(SocketAddress.domainSocketAddress(path), Map.of(), new HttpClientOptions());
    }

    public static Http onLoopback(int port, Map<String, String> headers) {
        return new Http(SocketAddress.inetSocketAddress(port, "127.0.0.1"), headers, new HttpClientOptions());
    }

    public Future<byte[]> get(String uri) {
        return send(HttpMethod.GET, uri, "application/json", new byte[0]);
    }

    /** The answer's body. Any status but 2xx is a failure. */
    Future<byte[]> send(HttpMethod method, String uri, String contentType, byte[] body) {
        RequestOptions options = new RequestOptions()
                .setServer(server)
                .setHost("localhost")
                .setPort(server.isInetSocket() ? server.port() : 80)
                .setMethod(method)
                .setURI(uri)
                .setIdleTimeout(PATIENCE.toMillis())
                .putHeader("Content-Type", contentType);
        headers.forEach(options::putHeader);
        return client.request(options)
                .compose(request -> request.send(Buffer.buffer(body))
                        .compose(response -> response.body()
                                .compose(answer -> response.statusCode() / 100 == 2
                                        ? Future.succeededFuture(answer.getBytes())
                                        : Future.failedFuture(method + " " + uri + " answered " + response.statusCode()
                                                + ": " + answer))));
    }

    public Future<JsonNode> call(HttpMethod method, String uri, @Nullable Object body) {
        return send(method, uri, "application/json", body == null ? new byte[0] : Json.write(body))
                .map(answer -> answer.length == 0 ? Json.MAPPER.missingNode() : Json.read(answer, JsonNode.class));
    }

    /** Runs the task for each number below the count, with so many under way at once, and returns when all are done. */
    static void inParallel(int count, int concurrency, IntFunction<Future<?>> task) {
        AtomicInteger next = new AtomicInteger();
        Future.join(IntStream.range(0, concurrency)
                        .mapToObj(lane -> Future.<Void>future(done -> work(next, count, task, done)))
                        .toList())
                .await();
    }

    @Override
    public void close() {
        client.close().await();
    }

    private static void work(AtomicInteger next, int count, IntFunction<Future<?>> task, Promise<Void> done) {
        int number = next.getAndIncrement();
        if (number >= count) {
            done.complete();
            return;
        }
        task.apply(number).onComplete(result -> work(next, count, task, done), done::fail);
    }
}
