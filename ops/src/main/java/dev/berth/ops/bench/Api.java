package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The calls that scenarios make on Berth, and the checks on what comes back. */
final class Api {
    static final String SIM = "sim";
    /** The rows in a page, unless the call asks for another number. */
    static final int PAGE = 100;

    private static final String REQUESTS = "/v1/requests?wait=5m";

    private final Http http;
    private final AtomicInteger models = new AtomicInteger();

    Api(Http http) {
        this.http = http;
    }

    /** Adds an empty model, and returns its name. */
    String newModel() {
        return newModel(SIM);
    }

    String newModel(String provider) {
        String model = "bench-" + models.incrementAndGet();
        run(Map.of("model", model, "op", "add-model", "provider", provider), 0);
        return model;
    }

    static String path(String model) {
        return "/v1/models/" + model;
    }

    byte[] get(String uri) {
        return http.get(uri).await();
    }

    JsonNode read(String uri) {
        return Json.read(get(uri), JsonNode.class);
    }

    static Map<String, Object> addMachines(String model, String id, List<? extends Map<String, ?>> machines) {
        return Map.of("id", id, "model", model, "op", "add-machines", "machines", machines);
    }

    static Map<String, Object> oneMachine(String model, int number) {
        return addMachines(model, "one-" + number, List.of(Map.of("constraints", "mem=2G")));
    }

    /** So many requests for one machine, as JSON Lines. */
    static byte[] oneMachineEach(String model, int requests) {
        return lines(requests, number -> oneMachine(model, number));
    }

    static byte[] lines(int count, IntFunction<Map<String, Object>> request) {
        return IntStream.range(0, count)
                .mapToObj(number -> new String(Json.write(request.apply(number)), UTF_8) + "\n")
                .collect(Collectors.joining())
                .getBytes(UTF_8);
    }

    /** Completes with the request's final summary. */
    Future<byte[]> submit(Map<String, Object> request) {
        return http.send(HttpMethod.POST, REQUESTS, "application/json", Json.write(request));
    }

    byte[] submitLines(byte[] requests) {
        return http.send(HttpMethod.POST, REQUESTS, "application/x-ndjson", requests)
                .await();
    }

    /** Sends a request that must succeed with so many items, and returns the seconds until its final summary. */
    double run(Map<String, Object> request, int items) {
        return start(request, items).await();
    }

    Future<Double> start(Map<String, Object> request, int items) {
        long start = System.nanoTime();
        return submit(request).map(summary -> {
            double seconds = Figure.secondsSince(start);
            checkSucceeded(new String(summary, UTF_8), items);
            return seconds;
        });
    }

    /** How many of the model's machines are in that state. */
    int count(String model, String state) {
        return read(path(model)).path("machines").path(state).asInt();
    }

    void checkCount(String model, String state, int machines) {
        int count = count(model, state);
        verify(count == machines, "%s has %s %s machines, not %s", model, count, state, machines);
    }

    /** Pages through a list, whose address must have a query already. Returns its length. */
    int forEach(String list, Consumer<JsonNode> visitor) {
        int length = 0;
        String after = "";
        do {
            JsonNode page = read(list + after);
            page.path("items").forEach(visitor);
            length += page.path("items").size();
            after = page.hasNonNull("next")
                    ? "&after=" + URLEncoder.encode(page.path("next").asText(), UTF_8)
                    : "";
        } while (!after.isEmpty());
        return length;
    }

    /** Checks that each of so many one-machine requests has succeeded, and has made its machine. */
    void checkOneMachineEach(String model, int requests, Stream<String> summaries) {
        long answered = summaries
                .map(summary -> checkSucceeded(summary, 1).id())
                .distinct()
                .count();
        verify(answered == requests, "%s of %s requests were answered", answered, requests);
        checkRunning(model, requests);
    }

    /** Checks that the model lists exactly so many machines, each running as an instance of its own. */
    void checkRunning(String model, int machines) {
        Set<String> instances = new HashSet<>();
        forEach(path(model) + "/machines?limit=1000", machine -> {
            verify(machine.path("state").asText().equals("running"), "not running: %s", machine);
            verify(instances.add(machine.path("instanceId").asText()), "shares its instance: %s", machine);
        });
        verify(instances.size() == machines, "%s has %s machines, not %s", model, instances.size(), machines);
    }

    private static Summary checkSucceeded(String json, int items) {
        Summary summary = Json.read(json.getBytes(UTF_8), Summary.class);
        verify(
                summary.state() == RequestState.SUCCEEDED
                        && summary.counts().succeeded() == items
                        && !summary.replayed(),
                "expected %s new items to succeed, but got %s",
                items,
                json);
        return summary;
    }
}
