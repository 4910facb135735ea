package dev.berth.gateway.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One event loop and the server on it. */
public final class Listener implements AutoCloseable {

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(4)
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final Context loop = vertx.getOrCreateContext();
    private int connections;
    private volatile @Nullable HttpServer server;

    public Vertx vertx() {
        return vertx;
    }

    public Context loop() {
        return loop;
    }

    public int port() {
        return requireNonNull(server).actualPort();
    }

    public void listen(HttpServerOptions options, Handler<HttpServerRequest> handler) {
        Promise<HttpServer> listening = Promise.promise();
        loop.runOnContext(started -> vertx.createHttpServer(options)
                .connectionHandler(connection -> {
                    connection.closeHandler(closed -> connections--);
                    if (++connections > Bounds.CONNECTIONS) {
                        connection.close();
                    }
                })
                .requestHandler(request -> whenHeard(request, handler))
                .listen()
                .onComplete(listening));
        try {
            server = join(listening.future());
        } catch (CompletionException e) {
            throw new Refusal(
                    ErrorCode.UNAVAILABLE,
                    "cannot listen on " + options.getHost() + ":" + options.getPort() + ": "
                            + requireNonNullElse(e.getCause(), e).getMessage());
        }
    }

    /** Stops taking calls, runs the action on the event loop, and gives the calls under way a moment to end. */
    public void drain(Runnable action) {
        loop.runOnContext(onLoop -> action.run());
        join(requireNonNull(server).shutdown(2, TimeUnit.SECONDS));
    }

    @Override
    public void close() {
        join(vertx.close());
    }

    /** A caller that sends calls ahead without reading the answers waits until it has read them. */
    private static void whenHeard(HttpServerRequest request, Handler<HttpServerRequest> handler) {
        HttpServerResponse response = request.response();
        if (!response.writeQueueFull()) {
            handler.handle(request);
            return;
        }
        request.pause();
        response.drainHandler(drained -> {
            response.drainHandler(null);
            handler.handle(request);
            request.resume();
        });
    }

    private static <T> T join(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
