package dev.berth.ops.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.base.Verify;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.ops.bench.Workshop;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.StringReader;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "overload",
        description = "Offers a standalone with a heap of " + Direct.HEAP
                + " ten times the requests that it can serve, and looks for an answer to each that it accepts.",
        showDefaultValues = true)
final class Overload implements Callable<Integer> {
    private static final String NDJSON = "application/x-ndjson";
    private static final String FLOOD = "flood";
    private static final int FACTOR = 10;
    private static final int LINES = 500;
    private static final int MEASURING_LANES = 8;
    private static final Duration MEASURING = Duration.ofSeconds(6);

    @Option(names = "--seconds", paramLabel = "N", description = "How long to keep it up.")
    private int seconds = 60;

    private final AtomicInteger measured = new AtomicInteger();
    private final BitSet accepted = new BitSet();
    private final List<String> surprises = new ArrayList<>();
    private long refused;

    @Override
    public Integer call() throws Exception {
        try (Workshop workshop = new Workshop();
                Direct berth = new Direct(workshop)) {
            Verdict verdict = new Verdict();
            berth.front().succeed(Front.request(FLOOD, "add", "add-model", Map.of()));
            // The first time warms it up.
            sustainedRate(berth);
            double rate = sustainedRate(berth);
            verdict.tell("requests served a second", Math.round(rate));
            verdict.tell("requests offered a second", Math.round(flood(berth, FACTOR * rate)));
            verdict.tell("accepted", accepted.cardinality());
            verdict.tell("refused with 503", refused);
            verdict.none("calls that got any other answer", surprises);
            verdict.none("exits, such as for want of memory", berth.node().crashes());
            if (berth.node().crashes().isEmpty()) {
                account(berth, verdict);
            }
            return verdict.status(workshop);
        }
    }

    /** With senders that wait for their requests to end before they send more. */
    private double sustainedRate(Direct berth) {
        int before = measured.get();
        Stopwatch clock = Stopwatch.createStarted();
        Runnable lane = () -> {
            while (clock.elapsed().compareTo(MEASURING) < 0) {
                String answers = berth.post(
                                "?wait=1m", NDJSON, Direct.lines("default", "steady", measured.getAndAdd(LINES), LINES))
                        .join()
                        .body();
                Verify.verify(
                        answers.lines()
                                        .filter(line -> line.contains("\"state\":\"succeeded\""))
                                        .count()
                                == LINES,
                        "not all succeeded");
            }
        };
        Stream.generate(() -> CompletableFuture.runAsync(lane, task -> new Thread(task).start()))
                .limit(MEASURING_LANES)
                .toList()
                .forEach(CompletableFuture::join);
        return (measured.get() - before) * 1e3 / clock.elapsed().toMillis();
    }

    /** Makes calls on a schedule, however the earlier ones fare, and returns the rate that it kept up. */
    private double flood(Direct berth, double rate) {
        List<CompletableFuture<?>> calls = new ArrayList<>();
        Stopwatch clock = Stopwatch.createStarted();
        for (int first = 0; first < rate * seconds; first += LINES) {
            Uninterruptibles.sleepUninterruptibly(
                    Duration.ofMillis((long) (first * 1e3 / rate)).minus(clock.elapsed()));
            int from = first;
            calls.add(berth.post("", NDJSON, Direct.lines(FLOOD, FLOOD, from, LINES))
                    .thenAccept(answer -> hear(from, answer))
                    .exceptionally(failure -> {
                        surprise(failure.toString());
                        return null;
                    }));
        }
        double kept = calls.size() * 1e3 * LINES / clock.elapsed().toMillis();
        calls.forEach(CompletableFuture::join);
        return kept;
    }

    private synchronized void hear(int from, HttpResponse<String> answer) {
        if (answer.statusCode() == 503
                && answer.headers().firstValue("Retry-After").isPresent()) {
            refused += LINES;
            return;
        }
        List<String> lines = answer.body().lines().toList();
        Verify.verify(lines.size() == LINES, "HTTP %s with %s lines", answer.statusCode(), lines.size());
        for (int index = 0; index < LINES; index++) {
            if (lines.get(index).contains("\"state\":")) {
                accepted.set(from + index);
            } else if (lines.get(index).contains("\"status\":503")) {
                refused++;
            } else {
                surprise(lines.get(index));
            }
        }
    }

    private synchronized void surprise(String what) {
        surprises.add(what);
    }

    /** Reads the summaries topic until each accepted request has turned up, or nothing more comes. */
    private void account(Direct berth, Verdict verdict) throws IOException {
        Properties kafka = new Properties();
        kafka.load(new StringReader(Files.readString(berth.node().folder().resolve(EmbeddedBroker.CLIENT_FILE))));
        BitSet unanswered = (BitSet) accepted.clone();
        Multiset<String> ends = TreeMultiset.create();
        String prefix = FLOOD + "/" + FLOOD + "-";
        try (var summaries = Answers.fromTheStart(new HashMap<>(Maps.fromProperties(kafka)))) {
            for (boolean coming = true; coming && !unanswered.isEmpty(); ) {
                var records = summaries.poll(Duration.ofSeconds(30));
                coming = !records.isEmpty();
                for (var record : records) {
                    int number = record.key().startsWith(prefix)
                            ? Integer.parseInt(record.key().substring(prefix.length()))
                            : -1;
                    if (number >= 0 && unanswered.get(number)) {
                        unanswered.clear(number);
                        ends.add(
                                Json.read(record.value(), Summary.class).state().toString());
                    }
                }
            }
        }
        long machines = Json.read(berth.get("/v1/models/" + FLOOD).join().body().getBytes(UTF_8), JsonNode.class)
                .at("/machines/running")
                .asLong();
        verdict.tell("how the accepted ones ended", ends);
        verdict.check("machines running", machines, machines >= ends.count("succeeded") && machines > 0);
        verdict.none(
                "accepted and never answered",
                unanswered.stream().mapToObj(number -> FLOOD + "-" + number).toList());
    }
}
