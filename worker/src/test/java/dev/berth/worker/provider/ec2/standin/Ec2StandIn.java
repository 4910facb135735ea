package dev.berth.worker.provider.ec2.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.berth.worker.provider.ec2.Ec2Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntPredicate;

/**
 * Speaks EC2's wire protocol on loopback, with the rules that moto lacks: client tokens, throttling, limited capacity,
 * instances that are listed late, and replies that are lost. Its region is us-east-1.
 */
public final class Ec2StandIn implements AutoCloseable {
    /** The only image that it has. */
    public static final String IMAGE = "ami-0123456789abcdef0";

    /** One request, and how it went: "ok", "lost" or the error code. */
    public record Exchange(String action, Query query, String result, Instant at) {}

    private record Failure(String action, IntPredicate when, int status, String code) {}

    private final SkippingClock clock = new SkippingClock();
    private final Account account = new Account(clock);
    private final List<Exchange> exchanges = new ArrayList<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();
    private final Map<String, IntPredicate> losses = new HashMap<>();
    private final Map<String, Bucket> buckets = new HashMap<>();
    private final HttpServer server;

    private final class Bucket {
        private final int burst;
        private final double refill;
        private double tokens;
        private long filledAt = clock.millis();

        Bucket(int burst, double refill) {
            this.burst = burst;
            this.refill = refill;
            this.tokens = burst;
        }

        void take() {
            long now = clock.millis();
            tokens = Math.min(burst, tokens + (now - filledAt) * refill / 1000);
            filledAt = now;
            if (tokens < 1) {
                throw new ApiError(503, "RequestLimitExceeded", "too many requests");
            }
            tokens--;
        }
    }

    public Ec2StandIn() {
        // Otherwise each reply's body waits 40 ms for the acknowledgement of its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::serve);
        server.start();
    }

    public URI endpoint() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    /** Settings for a provider on this stand-in, with any further keys as they are spelled in a configuration. */
    public Ec2Settings settings(Map<String, ?> more) {
        return LoopbackEc2.settings(endpoint(), IMAGE, more);
    }

    /** The same, as an entry for a configuration's {@code providers}. */
    public Map<String, Object> keys(Map<String, ?> more) {
        return LoopbackEc2.keys(endpoint(), IMAGE, more);
    }

    public Clock clock() {
        return clock;
    }

    public void skip(Duration time) {
        clock.skip(time);
    }

    public synchronized void limitCapacity(int instances) {
        account.capacity = instances;
    }

    public synchronized void listNewInstancesAfter(Duration delay) {
        account.listingDelay = delay;
    }

    public synchronized void bootIn(Duration time) {
        account.bootTime = time;
    }

    /** Gives the action a token bucket that refills by so many a second. */
    public synchronized void throttle(String action, int burst, double refill) {
        buckets.put(action, new Bucket(burst, refill));
    }

    /** Carries out these requests of the action, counted from 0, and then drops the connection. */
    public synchronized void loseReplies(String action, IntPredicate when) {
        losses.put(action, when);
    }

    /** Answers these requests of the action, counted from 0, with an error. */
    public synchronized void fail(String action, IntPredicate when, int status, String code) {
        failures.add(new Failure(action, when, status, code));
    }

    /** An instance that someone else launched. */
    public synchronized StandInInstance launchForeign(Map<String, String> tags) {
        Query launch = Query.parse("InstanceType=t3.micro&ImageId=" + IMAGE + "&ClientToken=" + UUID.randomUUID());
        StandInInstance instance = account.run(launch).get(0);
        instance.tags().putAll(tags);
        return instance;
    }

    /** All that were ever launched, in order, whether or not they are listed yet or terminated. */
    public synchronized List<StandInInstance> launched() {
        return List.copyOf(account.instances.values());
    }

    public List<StandInInstance> live() {
        return launched().stream().filter(instance -> !instance.isTerminated()).toList();
    }

    public List<StandInInstance.Disk> volumes() {
        return launched().stream()
                .flatMap(instance -> instance.disks().stream())
                .toList();
    }

    public synchronized List<Exchange> exchanges() {
        return List.copyOf(exchanges);
    }

    public List<Exchange> exchanges(String action) {
        return exchanges().stream()
                .filter(exchange -> exchange.action().equals(action))
                .toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void serve(HttpExchange http) throws IOException {
        try (http) {
            Query query = Query.parse(new String(http.getRequestBody().readAllBytes(), UTF_8));
            String action = query.get("Action");
            int nth = counts.merge(action, 1, Integer::sum) - 1;
            try {
                admit(action, nth);
                String reply = Xml.element(action + "Response", account.perform(action, query));
                boolean lost = losses.containsKey(action) && losses.get(action).test(nth);
                exchanges.add(new Exchange(action, query, lost ? "lost" : "ok", clock.instant()));
                if (!lost) {
                    reply(http, 200, reply);
                }
            } catch (ApiError error) {
                exchanges.add(new Exchange(action, query, error.code, clock.instant()));
                reply(http, error.status, error.xml());
            }
        }
    }

    private void admit(String action, int nth) {
        for (Failure failure : failures) {
            if (failure.action().equals(action) && failure.when().test(nth)) {
                throw new ApiError(failure.status(), failure.code(), "as the test asked");
            }
        }
        Optional.ofNullable(buckets.get(action)).ifPresent(Bucket::take);
    }

    private static void reply(HttpExchange http, int status, String xml) throws IOException {
        byte[] body = xml.getBytes(UTF_8);
        http.getResponseHeaders().set("Content-Type", "text/xml;charset=UTF-8");
        http.sendResponseHeaders(status, body.length);
        http.getResponseBody().write(body);
    }
}
