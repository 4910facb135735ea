package dev.berth.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReplyTest {
    @Test
    void callsThatAreSentAheadWaitUntilTheEarlierAnswersAreRead() throws IOException {
        int calls = 64;
        AtomicInteger answeredIntoAFullQueue = new AtomicInteger();
        try (Listener listener = new Listener()) {
            listener.listen(new HttpServerOptions().setHost("127.0.0.1").setPort(0), request -> {
                answeredIntoAFullQueue.addAndGet(request.response().writeQueueFull() ? 1 : 0);
                request.response().end("x".repeat(1 << 20));
            });

            try (Socket caller = new Socket(InetAddress.getLoopbackAddress(), listener.port())) {
                String call = "GET / HTTP/1.1\r\nHost: berth\r\n";
                caller.getOutputStream()
                        .write(((call + "\r\n").repeat(calls - 1) + call + "Connection: close\r\n\r\n")
                                .getBytes(UTF_8));
                caller.setSoTimeout(30_000);

                assertThat(caller.getInputStream().readAllBytes().length >> 20).isEqualTo(calls);
                assertThat(answeredIntoAFullQueue).hasValue(0);
            }
        }
    }

    @Test
    void aCallerThatDoesNotReadItsAnswerIsCutOffAndItsBytesAreFreed() throws IOException {
        Buffers buffers = new Buffers(1 << 20, Duration.ofMillis(200));
        CompletableFuture<Boolean> fullWhileUnread = new CompletableFuture<>();
        try (Listener listener = new Listener()) {
            Router router = Router.router(listener.vertx());
            router.get().handler(context -> {
                new Reply(context, buffers).json(200, new byte[32 << 20]);
                fullWhileUnread.complete(buffers.isFull());
            });
            listener.listen(new HttpServerOptions().setHost("127.0.0.1").setPort(0), router);

            try (Socket caller = new Socket(InetAddress.getLoopbackAddress(), listener.port())) {
                caller.getOutputStream().write("GET / HTTP/1.1\r\nHost: berth\r\n\r\n".getBytes(UTF_8));

                assertThat(fullWhileUnread)
                        .succeedsWithin(Duration.ofSeconds(30))
                        .isEqualTo(true);
                await().until(() -> !CompletableFuture.supplyAsync(
                                buffers::isFull, task -> listener.loop().runOnContext(onLoop -> task.run()))
                        .join());
                assertThat(caller.getInputStream().readAllBytes().length).isLessThan(32 << 20);
            }
        }
    }
}
