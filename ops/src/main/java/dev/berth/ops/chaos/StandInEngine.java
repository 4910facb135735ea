package dev.berth.ops.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Instance;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The part of Docker's API that Berth's Docker provider uses, with a record of every container that was ever made. It
 * runs nothing, so it can hold far more than an engine. Like one, it finishes a call whose caller has died.
 */
final class StandInEngine implements Provider {
    private static final Pattern CONTAINER = Pattern.compile("/v[0-9.]+/containers/([^/]+)(/\\w+)?");
    private static final int LONGEST_CREATE_MILLIS = 40;

    private static final class Container {
        final String name;
        final Map<String, String> labels;
        State state;

        Container(String name, Map<String, String> labels, State state) {
            this.state = state;
            this.name = name;
            this.labels = labels;
        }
    }

    private record Answer(int status, Buffer body) {
        Answer(int status, Object body) {
            this(status, Buffer.buffer(Json.write(body)));
        }

        /** All that is asked of the version, the engine, an image and the volumes. */
        static final Answer FACTS = new Answer(
                200, Map.of("ApiVersion", "1.41", "MinAPIVersion", "1.12", "Arch", "amd64", "Volumes", List.of()));

        static final Answer DONE = new Answer(200, Map.of());
        static final Answer NOT_FOUND = new Answer(404, Map.of("message", "not found"));
    }

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    /** A container's id is its place here. */
    private final List<Container> ledger = new ArrayList<>();

    private final Map<String, Integer> liveByName = new HashMap<>();
    private final Random random;
    private final HttpServer server;

    StandInEngine(long seed) {
        random = new Random(seed);
        server = vertx.createHttpServer()
                .requestHandler(request -> request.body().onSuccess(body -> serve(request, body)))
                .listen(0, "127.0.0.1")
                .await();
    }

    @Override
    public Map<String, ?> settings() {
        return Map.of(
                "type",
                "docker",
                "endpoint",
                "tcp://127.0.0.1:" + server.actualPort(),
                "images",
                Map.of("default", "stand-in:1"),
                "concurrency",
                128);
    }

    @Override
    public Pace pace() {
        return new Pace(64, 400, 2000);
    }

    @Override
    public synchronized List<Instance> records() {
        return ledger.stream()
                .map(each -> Instance.labelled(each.name, label -> each.labels.getOrDefault(label, ""), each.state))
                .toList();
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void serve(HttpServerRequest request, Buffer body) {
        Runnable reply = () -> {
            Answer answer = answer(request, body);
            request.response().setStatusCode(answer.status()).end(answer.body());
        };
        if (request.path().endsWith("/containers/create")) {
            vertx.setTimer(1 + random.nextInt(LONGEST_CREATE_MILLIS), due -> reply.run());
        } else {
            reply.run();
        }
    }

    private synchronized Answer answer(HttpServerRequest request, Buffer body) {
        Matcher container = CONTAINER.matcher(request.path());
        if (!container.matches()) {
            return Answer.FACTS;
        }
        return switch (container.group(1)) {
            case "create" ->
                create(
                        request.getParam("name"),
                        Json.read(body.getBytes(), JsonNode.class).path("Labels"));
            case "json" ->
                list(Json.read(request.getParam("filters").getBytes(UTF_8), JsonNode.class)
                        .at("/label/0")
                        .asText());
            default ->
                change(
                        request.method(),
                        liveByName.getOrDefault(container.group(1), Ints.tryParse(container.group(1))));
        };
    }

    private Answer create(String name, JsonNode labels) {
        if (liveByName.putIfAbsent(name, ledger.size()) != null) {
            return new Answer(409, Map.of("message", "the name is in use"));
        }
        // Most are up at once, which saves two calls each. The others leave a gap between create and start to die in.
        State state = ledger.size() % 8 == 0 ? State.STOPPED : State.RUNNING;
        ledger.add(new Container(
                name,
                labels.propertyStream()
                        .collect(Collectors.toUnmodifiableMap(
                                label -> label.getKey().intern(),
                                label -> label.getValue().asText())),
                state));
        return Answer.DONE;
    }

    private Answer list(String label) {
        List<String> wanted = Splitter.on('=').limit(2).splitToList(label);
        return new Answer(
                200,
                liveByName.values().stream()
                        .map(ledger::get)
                        .filter(each -> wanted.get(1).equals(each.labels.get(wanted.get(0))))
                        .map(each -> Map.of("Labels", each.labels))
                        .toList());
    }

    /** Inspects, starts or deletes. */
    private Answer change(HttpMethod method, @Nullable Integer id) {
        if (id == null || ledger.get(id).state == State.DELETED) {
            return Answer.NOT_FOUND;
        }
        Container container = ledger.get(id);
        if (method.equals(HttpMethod.GET)) {
            return new Answer(
                    200,
                    Map.of(
                            "Id",
                            id.toString(),
                            "Name",
                            "/" + container.name,
                            "Config",
                            Map.of("Labels", container.labels),
                            "State",
                            Map.of("Status", container.state == State.RUNNING ? "running" : "created")));
        }
        container.state = method.equals(HttpMethod.DELETE) ? State.DELETED : State.RUNNING;
        if (container.state == State.DELETED) {
            liveByName.remove(container.name);
        }
        return Answer.DONE;
    }
}
