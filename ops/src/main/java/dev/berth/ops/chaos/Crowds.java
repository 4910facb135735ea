package dev.berth.ops.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.gateway.http.Bounds;
import dev.berth.gateway.submit.Watches;
import dev.berth.schemas.request.Limits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tries the limits that take many callers, or many requests, to reach. */
record Crowds(Direct berth, Consumer<Trial> report) {
    private static final String STUCK = "stuck";
    private static final Duration SETTLE = Duration.ofMillis(500);

    /** What happened at a limit, and to the one that came next. */
    record Trial(String limit, boolean accepted, String outcome, boolean refused, Duration refusedIn) {}

    void tryAll() throws IOException {
        berth.front().succeed(Front.request(STUCK, "add", "add-model", Map.of("provider", STUCK)));
        openRequests();
        String upload =
                "POST /v1/requests HTTP/1.1\r\nHost: berth\r\nAuthorization: " + Servers.authorization() + "\r\n";
        String stream = upload + "Content-Type: application/x-ndjson\r\nTransfer-Encoding: chunked\r\n\r\n";
        String wait = "GET /v1/models/stuck/requests/open-0?wait=5m HTTP/1.1\r\nHost: berth\r\nAuthorization: "
                + Servers.authorization() + "\r\n\r\n";
        // Each holds half a MiB, and has a byte still to send.
        String body = upload + "Content-Length: " + ((1 << 19) + 1) + "\r\n\r\n" + " ".repeat(1 << 19);
        crowd("unfinished bodies of 512 KiB", Bounds.BUFFERED_BYTES >> 19, body, "", "HTTP/1.1 503");
        crowd("streams of requests", Bounds.STREAMS, stream, "HTTP/1.1 200", "HTTP/1.1 503");
        crowd("waiting calls", Watches.MAX, wait, "", "HTTP/1.1 503");
        // This program's own client holds a few connections too.
        crowd("connections", (int) Bounds.CONNECTIONS - 2, "", "", "closed");
    }

    private void openRequests() {
        int most = Limits.OPEN_REQUESTS_PER_MODEL;
        long running = 0;
        for (int from = 0; from < most; from += 5000) {
            running += berth.post("", "application/x-ndjson", Direct.lines(STUCK, "open", from, 5000))
                    .join()
                    .body()
                    .lines()
                    .filter(line -> line.contains("\"state\":"))
                    .count();
        }
        Stopwatch clock = Stopwatch.createStarted();
        HttpResponse<String> next = berth.post("", "application/json", Direct.lines(STUCK, "open", most, 1))
                .join();
        report.accept(new Trial(
                most + " open requests of a model",
                running == most,
                running + " were accepted",
                next.statusCode() == 503,
                clock.elapsed()));
    }

    /** Opens so many connections that each send the text and get that much of an answer, and then one more. */
    private void crowd(String what, int most, String text, String served, String refusal) throws IOException {
        List<Socket> crowd = new ArrayList<>();
        try {
            while (crowd.size() < most) {
                crowd.add(call(text));
                if (crowd.size() % 1000 == 0) {
                    // Lets the gateway catch up, so that its queue of new connections does not overflow.
                    berth.get("/healthz").join();
                }
            }
            Uninterruptibles.sleepUninterruptibly(SETTLE.multipliedBy(2));
            long held = 0;
            for (Socket caller : crowd) {
                held += (caller.getInputStream().available() == 0 ? "" : answer(caller)).equals(served) ? 1 : 0;
            }
            Stopwatch clock = Stopwatch.createStarted();
            crowd.add(call(text));
            if (text.isEmpty()) {
                crowd.add(call(text));
                crowd.add(call(text));
            }
            boolean refused = answer(crowd.get(crowd.size() - 1)).equals(refusal);
            Duration took = clock.elapsed();
            boolean open = !answer(crowd.get(most - 1), Duration.ofMillis(50)).equals("closed");
            report.accept(new Trial(most + " " + what, held == most && open, held + " were held", refused, took));
        } finally {
            for (Socket caller : crowd) {
                caller.close();
            }
            Uninterruptibles.sleepUninterruptibly(SETTLE);
        }
    }

    private Socket call(String text) throws IOException {
        Socket caller =
                new Socket(InetAddress.getLoopbackAddress(), berth.node().port());
        // Closing then leaves no port waiting, of which there would not be enough.
        caller.setSoLinger(true, 0);
        caller.getOutputStream().write(text.getBytes(UTF_8));
        return caller;
    }

    private static String answer(Socket caller) throws IOException {
        return answer(caller, Duration.ofSeconds(5));
    }

    /** The start of the status line, "closed", or nothing. */
    private static String answer(Socket caller, Duration patience) throws IOException {
        caller.setSoTimeout((int) patience.toMillis());
        try {
            byte[] start = caller.getInputStream().readNBytes("HTTP/1.1 200".length());
            return start.length == 0 ? "closed" : new String(start, UTF_8);
        } catch (SocketTimeoutException silent) {
            return "";
        }
    }
}
