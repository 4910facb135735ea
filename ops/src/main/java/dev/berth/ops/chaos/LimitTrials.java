package dev.berth.ops.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import dev.berth.ops.bench.Workshop;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Json;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "limits",
        description = "Tries each limit of a standalone with a heap of " + Direct.HEAP + ": at it, and just past it.")
final class LimitTrials implements Callable<Integer> {
    private static final double REFUSAL_SECONDS = 1;

    /** {@code request} has so much of what is limited. It comes without an id or a model. */
    private record Limit(String name, int most, IntFunction<Map<String, ?>> request) {}

    private static final List<Limit> LIMITS = List.of(
            new Limit(
                    "labels",
                    Limits.LABELS,
                    most -> adding(Map.of(
                            "labels",
                            IntStream.range(0, most)
                                    .boxed()
                                    .collect(Collectors.toMap(number -> "key" + number, number -> "value"))))),
            new Limit(
                    "characters of labels",
                    Limits.LABEL_CHARACTERS,
                    most -> adding(Map.of("count", 10_000, "labels", Map.of("k", "v".repeat(most - 1))))),
            new Limit(
                    "characters of user data",
                    Limits.USER_DATA_CHARACTERS,
                    most -> adding(Map.of("count", 10_000, "userData", "x".repeat(most)))),
            new Limit("volumes", Limits.VOLUMES_PER_MACHINE, most -> adding(Map.of("disks", List.of("1G," + most)))),
            new Limit(
                    "units on a machine",
                    Limits.UNITS_PER_MACHINE,
                    most -> applying("machines: {host: {}}\napplications: {web: {num_units: " + most + ", to: "
                            + Collections.nCopies(most, "host") + "}}")),
            new Limit(
                    "levels of nesting",
                    Limits.NESTING,
                    most -> applying("machines: {host: {}}\nnotes: " + "[".repeat(most - 1) + "]".repeat(most - 1))),
            new Limit("bytes of a request", Limits.REQUEST_BYTES, LimitTrials::ofSize),
            new Limit("machines in a request", Limits.ITEMS, most -> adding(Map.of("count", most))),
            new Limit(
                    "entries in a request",
                    Limits.ITEMS,
                    most -> Map.of("op", "add-machines", "machines", Collections.nCopies(most, Map.of()))),
            new Limit(
                    "machines in a bundle",
                    Limits.ITEMS,
                    most -> applying("machines:\n"
                            + IntStream.range(0, most)
                                    .mapToObj(number -> " " + number + ":\n")
                                    .collect(Collectors.joining()))));

    private final Verdict verdict = new Verdict();
    private int models;

    @Override
    public Integer call() throws Exception {
        try (Workshop workshop = new Workshop();
                Direct berth = new Direct(workshop)) {
            for (Limit limit : LIMITS) {
                tryLimit(berth, limit);
            }
            new Crowds(berth, this::report).tryAll();
            verdict.none("exits, such as for want of memory", berth.node().crashes());
            return verdict.status(workshop);
        }
    }

    private void tryLimit(Direct berth, Limit limit) {
        Stopwatch clock = Stopwatch.createUnstarted();
        JsonNode at = send(berth, limit.request().apply(limit.most()), clock);
        boolean accepted = at.path("state").asText().equals("succeeded");
        String outcome = accepted ? "succeeded in " + clock : Ascii.truncate(at.toString(), 600, "…");
        JsonNode past = send(berth, limit.request().apply(limit.most() + 1), clock.reset());
        // Some limits are the gateway's to enforce, and others a worker's.
        boolean refused = Stream.of(past.path("code"), past.at("/errors/0/code"))
                .anyMatch(code -> code.asText().equals(ErrorCode.LIMIT_EXCEEDED.toString()));
        report(new Crowds.Trial(limit.most() + " " + limit.name(), accepted, outcome, refused, clock.elapsed()));
    }

    private void report(Crowds.Trial trial) {
        double seconds = trial.refusedIn().toMillis() / 1e3;
        verdict.check(
                trial.limit(),
                String.format(
                        Locale.ROOT,
                        "%s; one more is %s in %.2f s",
                        trial.outcome(),
                        trial.refused() ? "refused" : "NOT refused",
                        seconds),
                trial.accepted() && trial.refused() && seconds <= REFUSAL_SECONDS);
    }

    /** To a model of its own. */
    private JsonNode send(Direct berth, Map<String, ?> request, Stopwatch clock) {
        String model = "limit-" + (10 + models++);
        berth.front().succeed(Front.request(model, "add", "add-model", Map.of()));
        String body = body(model, request);
        clock.start();
        HttpResponse<String> answer =
                berth.post("?wait=3m", "application/json", body).join();
        clock.stop();
        return Json.read(answer.body().getBytes(UTF_8), JsonNode.class);
    }

    private static String body(String model, Map<String, ?> request) {
        return new String(
                Json.write(ImmutableMap.builder()
                        .putAll(request)
                        .put("id", "trial")
                        .put("model", model)
                        .buildOrThrow()),
                UTF_8);
    }

    private static Map<String, ?> adding(Map<String, ?> machine) {
        return Map.of("op", "add-machines", "machines", List.of(machine));
    }

    private static Map<String, ?> applying(String bundle) {
        return Map.of("op", "apply", "stack", "trial", "bundle", bundle);
    }

    /** Filled with user data, which Berth has to keep. */
    private static Map<String, ?> ofSize(int bytes) {
        IntFunction<Map<String, ?>> filled = last -> Map.of(
                "op",
                "add-machines",
                "machines",
                IntStream.range(0, 8)
                        .mapToObj(number ->
                                Map.of("userData", Integer.toString(number).repeat(number < 7 ? 120_000 : last)))
                        .toList());
        return filled.apply(bytes - body("limit-10", filled.apply(0)).length());
    }
}
