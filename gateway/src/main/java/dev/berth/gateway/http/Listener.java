package dev.berth.gateway.http;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletionException;

/** One event loop and the server on it. */
public final class Listener implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 20_000;

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(4)
            .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    private final Context loop = vertx.getOrCreateContext();
    private int connections;
    private volatile int port;

    public Vertx vertx() {
        return vertx;
    }

    public Context loop() {
        return loop;
    }

    public int port() {
        return port;
    }

    public void listen(HttpServerOptions options, Handler<HttpServerRequest> handler) {
        Promise<HttpServer> listening = Promise.promise();
        loop.runOnContext(started -> vertx.createHttpServer(options)
                .connectionHandler(connection -> {
                    connection.closeHandler(closed -> connections--);
                    if (++connections > MAX_CONNECTIONS) {
                        connection.close();
                    }
                })
                .requestHandler(handler)
                .listen()
                .onComplete(listening));
        try {
            port = listening
                    .future()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (CompletionException e) {
            throw new Refusal(
                    ErrorCode.UNAVAILABLE,
                    "cannot listen on " + options.getHost() + ":" + options.getPort() + ": "
                            + requireNonNullElse(e.getCause(), e).getMessage());
        }
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
