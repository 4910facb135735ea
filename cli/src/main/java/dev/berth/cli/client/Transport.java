package dev.berth.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.text.Durations;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Makes HTTP calls, and makes them again while the gateway is away. Every call of the API is safe to repeat. It uses
 * {@link HttpURLConnection}, which is ready far sooner in a new JVM than {@code java.net.http}.
 */
final class Transport {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(45);
    // A gateway that has never answered is more often a wrong address than a restart.
    private static final Duration FIRST_CONTACT_PATIENCE = Duration.ofSeconds(3);
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;
    private static final Set<Integer> TRY_AGAIN = Set.of(429, 502, 503, 504);
    private static final int MAX_PROBLEM_BYTES = 64 * 1024;

    /** One call. It may hold the connection open for {@code held} before it answers. */
    record Call(String path, Duration held, @Nullable Body body) {
        static Call get(String path, Duration held) {
            return new Call(path, held, null);
        }

        static Call submit(String contentType, String requests, Duration wait) {
            return new Call("/v1/requests?wait=" + Durations.format(wait), wait, new Body(contentType, requests));
        }
    }

    record Body(String contentType, String text) {}

    interface Reader<T> {
        T read(InputStream answer) throws IOException;
    }

    private final Endpoint endpoint;
    private volatile boolean everConnected;

    Transport(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** The call is built anew for each try, so that it can leave out what an earlier one achieved. */
    <T> T send(Supplier<Call> call, Reader<T> reader, Deadline deadline) {
        Deadline patience = null;
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return sendOnce(call.get(), reader, deadline);
            } catch (IOException e) {
                if (patience == null) {
                    Deadline whole = Deadline.after(endpoint.patience());
                    patience = everConnected ? whole : Deadline.after(whole.bound(FIRST_CONTACT_PATIENCE));
                }
                if (patience.passed() || deadline.passed() || (e instanceof SSLHandshakeException && !everConnected)) {
                    throw new UnreachableException("no answer from " + endpoint + ": " + reason(e), everConnected, e);
                }
                sleep(deadline.bound(
                        Duration.ofMillis(ThreadLocalRandom.current().nextLong(pause / 2, pause))));
            }
        }
    }

    private <T> T sendOnce(Call call, Reader<T> reader, Deadline deadline) throws IOException {
        HttpURLConnection http = open(call, deadline);
        http.connect();
        everConnected = true;
        if (call.body() != null) {
            try (OutputStream out = http.getOutputStream()) {
                out.write(call.body().text().getBytes(UTF_8));
            }
        }
        if (http.getResponseCode() / 100 == 2) {
            try (InputStream answer = http.getInputStream()) {
                return reader.read(answer);
            }
        }
        Problem problem = problem(http);
        if (isPassing(problem)) {
            throw new IOException(problem.detail());
        }
        throw new ProblemException(problem);
    }

    static boolean isPassing(Problem problem) {
        return TRY_AGAIN.contains(problem.status());
    }

    private HttpURLConnection open(Call call, Deadline deadline) throws IOException {
        URI url = URI.create(endpoint.url().toString().replaceFirst("/+$", "") + call.path());
        HttpURLConnection http = (HttpURLConnection) url.toURL().openConnection();
        if (http instanceof HttpsURLConnection https && endpoint.tls() != null) {
            https.setSSLSocketFactory(endpoint.tls());
            if (!endpoint.checksHostName()) {
                https.setHostnameVerifier((host, session) -> true);
            }
        }
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        http.setReadTimeout((int) deadline.bound(call.held().plus(ANSWER_TIMEOUT))
                .plus(CONNECT_TIMEOUT)
                .toMillis());
        http.setRequestProperty("Authorization", "Bearer " + endpoint.token());
        http.setRequestProperty("Accept", "*/*");
        if (call.body() != null) {
            http.setDoOutput(true);
            http.setRequestProperty("Content-Type", call.body().contentType());
        }
        return http;
    }

    /** Proxies and other servers answer with pages of their own, of which only the status is used. */
    private Problem problem(HttpURLConnection http) throws IOException {
        try (InputStream body = http.getErrorStream()) {
            if (body != null && requireNonNullElse(http.getContentType(), "").startsWith("application/problem+json")) {
                return Json.MAPPER.readValue(body.readNBytes(MAX_PROBLEM_BYTES), Problem.class);
            }
        }
        int status = http.getResponseCode();
        String detail = endpoint + " answered HTTP " + status + ", and not as a Berth gateway does";
        return new Problem("Unexpected answer", status, detail, ErrorCode.UNAVAILABLE, null, null, null, null);
    }

    private static String reason(IOException failure) {
        if (failure instanceof UnknownHostException) {
            return "unknown host";
        }
        return requireNonNullElse(failure.getMessage(), failure.toString());
    }

    private static void sleep(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for the gateway");
        }
    }
}
