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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The calls that scenarios make on Berth, and the checks on what comes back. */
final class Api {
    static final String REQUESTS = "/v1/requests?wait=5m";

    private final Http http;
    private final AtomicInteger models = new AtomicInteger();

    Api(Http http) {
        this.http = http;
    }

    /** Adds an empty model, and returns its name. */
    String newModel() {
        String model = "bench-" + models.incrementAndGet();
        run(Map.of("model", model, "op", "add-model"), 0);
        return model;
    }

    static Map<String, Object> addMachines(String model, String id, List<? extends Map<String, ?>> machines) {
        return Map.of("id", id, "model", model, "op", "add-machines", "machines", machines);
    }

    static Map<String, Object> oneMachine(String model, int number) {
        return addMachines(model, "one-" + number, List.of(Map.of("constraints", "mem=2G")));
    }

    /** So many requests for one machine, as JSON Lines. */
    static byte[] oneMachineEach(String model, int requests) {
        return IntStream.range(0, requests)
                .mapToObj(number -> new String(Json.write(oneMachine(model, number)), UTF_8) + "\n")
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
        long start = System.nanoTime();
        byte[] summary = submit(request).await();
        double seconds = Figure.secondsSince(start);
        checkSucceeded(new String(summary, UTF_8), items);
        return seconds;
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
        String after = "";
        do {
            JsonNode page = http.call(HttpMethod.GET, "/v1/models/" + model + "/machines?limit=1000" + after, null)
                    .await();
            for (JsonNode machine : page.path("items")) {
                verify(machine.path("state").asText().equals("running"), "not running: %s", machine);
                verify(instances.add(machine.path("instanceId").asText()), "shares its instance: %s", machine);
            }
            after = page.hasNonNull("next")
                    ? "&after=" + URLEncoder.encode(page.path("next").asText(), UTF_8)
                    : "";
        } while (!after.isEmpty());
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
