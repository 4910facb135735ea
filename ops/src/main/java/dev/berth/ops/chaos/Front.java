package dev.berth.ops.chaos;

import com.google.common.base.Verify;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.client.UnreachableException;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The gateways as a caller behind a load balancer sees them: each try goes to the next. */
final class Front {
    static final Duration PATIENCE = Duration.ofMinutes(4);

    private static final Duration PAUSE = Duration.ofMillis(100);

    private final List<BerthClient> gateways;
    private final AtomicInteger turn = new AtomicInteger();

    Front(List<Node> gateways) {
        this.gateways = gateways.stream().map(Servers::client).toList();
    }

    /** A request to send, from its fields as they are on the wire. */
    static Request request(String model, String id, String op, Map<String, ?> fields) {
        Map<String, Object> all = new HashMap<>(fields);
        all.putAll(Map.of("model", model, "id", id, "op", op));
        return Requests.read(Json.write(all));
    }

    /** Makes the call again until a gateway answers it. */
    <T> T call(Function<BerthClient, T> call) {
        Deadline deadline = Deadline.after(PATIENCE);
        while (true) {
            try {
                return call.apply(gateways.get(turn.getAndIncrement() % gateways.size()));
            } catch (UnreachableException e) {
                if (deadline.passed()) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
    }

    /** Sends a request and waits for its end, which must be success. */
    void succeed(Request request) {
        Summary summary = call(gateway -> gateway.run(request, Deadline.after(PATIENCE)));
        Verify.verify(summary.state() == RequestState.SUCCEEDED, "%s did not succeed: %s", request.id(), summary);
    }

    void succeedAll(List<Request> requests) {
        requests.stream()
                .map(request -> CompletableFuture.runAsync(() -> succeed(request), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Adds so many models on the first provider, and returns their names. */
    List<String> addModels(int count) {
        List<String> models =
                IntStream.range(0, count).mapToObj(number -> "model-" + number).toList();
        succeedAll(models.stream()
                .map(model -> request(model, "add", "add-model", Map.of()))
                .toList());
        return models;
    }
}
