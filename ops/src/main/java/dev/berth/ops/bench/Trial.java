package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** One pass through a {@link Growth} shape, in a model of its own. It times and checks each step. */
final class Trial {
    /** How often a small step is repeated. Its median counts. */
    static final int REPEATS = 3;

    /** A step that takes longer is reported at once, since a shape can take minutes. */
    private static final Duration SLOW = Duration.ofSeconds(5);

    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    final int size;
    final Api api;
    final String model;
    private final Standalone berth;
    private final List<Figure> figures = new ArrayList<>();

    Trial(Standalone berth, int size, String provider) {
        this.berth = berth;
        this.size = size;
        api = berth.api();
        model = api.newModel(provider);
    }

    /** A request to this model, from the names and values of its fields. */
    Map<String, Object> op(String op, Object... fields) {
        Map<String, Object> request = new HashMap<>(Map.of("model", model, "op", op));
        for (int at = 0; at < fields.length; at += 2) {
            request.put((String) fields[at], fields[at + 1]);
        }
        return request;
    }

    /** A request for machines, with one entry. */
    Map<String, Object> add(Map<String, ?> entry, Object... fields) {
        Map<String, Object> request = op("add-machines", fields);
        request.put("machines", List.of(entry));
        return request;
    }

    /** Times a request that must succeed with so many items. */
    void run(String step, Map<String, Object> request, int items) {
        note(step, api.run(request, items));
    }

    /** Times a request that must have so many items, however they end. */
    Summary finish(String step, Map<String, Object> request, int items) {
        long start = System.nanoTime();
        Summary summary = Json.read(api.submit(request).await(), Summary.class);
        note(step, Figure.secondsSince(start));
        verify(
                summary.state().isFinal() && summary.counts().total() == items,
                "%s: %s, %s",
                step,
                summary.message(),
                summary.counts());
        return summary;
    }

    /** Times so many requests, sent together, each of which must succeed. */
    void runEach(String step, int count, IntFunction<Map<String, Object>> request) {
        byte[] lines = Api.lines(count, request);
        long start = System.nanoTime();
        byte[] summaries = api.submitLines(lines);
        note(step, Figure.secondsSince(start));
        long succeeded = new String(summaries, UTF_8)
                .lines()
                .filter(line -> Json.read(line.getBytes(UTF_8), Summary.class).state() == RequestState.SUCCEEDED)
                .count();
        verify(succeeded == count, "%s: %s of %s succeeded", step, succeeded, count);
    }

    void repeat(String step, IntFunction<Map<String, Object>> request, int items) {
        noteMedian(step, number -> api.run(request.apply(number), items));
    }

    /** Times one page of a list in this model, or at an absolute path. It must have so many rows, or be full. */
    void page(String step, String list, int rows) {
        get(step, list);
        int found = api.read(address(list)).path("items").size();
        verify(found == Math.min(rows, Api.PAGE), "%s: %s rows, not %s", step, found, rows);
    }

    void get(String step, String path) {
        noteMedian(step, number -> Figure.secondsFor(() -> api.get(address(path))));
    }

    void allPages(String step, String list, int rows) {
        time(step, () -> {
            int found = api.forEach(address(list) + "?limit=1000", row -> {});
            verify(found == rows, "%s: %s rows, not %s", step, found, rows);
        });
    }

    /** Times a {@code berth} command in this model, which must exit with that status and print that text. */
    void command(String step, int status, String expected, Object... arguments) {
        ProcessBuilder command = berth.berth(arguments);
        command.environment().put("BERTH_MODEL", model);
        Workshop.Finished finished = berth.workshop().run(command, status);
        verify(finished.output().contains(expected), "%s did not print \"%s\"", step, expected);
        note(step, finished.seconds());
    }

    void await(String what, BooleanSupplier happened) {
        long start = System.nanoTime();
        while (!happened.getAsBoolean()) {
            verify(Figure.secondsSince(start) < PATIENCE.toSeconds(), "%s waited in vain for %s", model, what);
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    void time(String step, Runnable work) {
        note(step, Figure.secondsFor(work));
    }

    List<Figure> figures() {
        return figures;
    }

    private void noteMedian(String step, IntToDoubleFunction seconds) {
        note(
                step,
                Quantiles.median()
                        .compute(
                                IntStream.range(0, REPEATS).mapToDouble(seconds).toArray()));
    }

    private void note(String step, double seconds) {
        figures.add(new Figure(step, 1000 * seconds, "ms"));
        if (seconds > SLOW.toSeconds()) {
            System.err.printf("  N = %d: %s took %.1f s%n", size, step, seconds);
        }
    }

    private String address(String path) {
        return path.startsWith("/") ? path : Api.path(model) + "/" + path;
    }
}
