package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** One request for real containers, against bare calls to the engine at whichever concurrency serves them best. */
abstract class RealContainers implements Scenario {
    private final String variable;
    private List<Integer> concurrencies = List.of(2, 4, 8, 16, 32);

    /** The environment variable says where the engine is. */
    RealContainers(String variable) {
        this.variable = variable;
    }

    abstract String socket(String variableValue);

    abstract String image();

    abstract Future<?> launch(Http engine, String name);

    abstract Future<?> remove(Http engine, String name);

    abstract Future<Long> countRunning(Http engine);

    @Override
    public int size() {
        return 50;
    }

    @Override
    public Optional<String> obstacle() {
        return System.getenv(variable) == null
                ? Optional.of(variable + " is not set; see ops/backends/up")
                : Optional.empty();
    }

    @Override
    public Optional<Map<String, Object>> provider() {
        return Optional.of(
                Map.of("type", name(), "endpoint", "unix://" + socketPath(), "images", Map.of("default", image())));
    }

    @Override
    public List<Figure> run(Standalone berth, int size) {
        try (Http engine = Http.overUnixSocket(socketPath())) {
            // The first run tries each concurrency, and the others keep to its best.
            Map.Entry<Integer, Double> bare = concurrencies.stream()
                    .map(concurrency -> Map.entry(concurrency, timeBareCalls(engine, size, concurrency)))
                    .min(Map.Entry.comparingByValue())
                    .orElseThrow();
            concurrencies = List.of(bare.getKey());
            double seconds = timeBerth(berth.api(), engine, size);
            return List.of(
                    new Figure("Berth", seconds, "s"),
                    new Figure("bare, " + bare.getKey() + " at once", bare.getValue(), "s"),
                    new Figure("Berth/bare", seconds / bare.getValue(), "time"));
        }
    }

    private double timeBerth(Api api, Http engine, int size) {
        String model = api.newModel();
        long before = countRunning(engine).await();
        try {
            double seconds = api.run(Api.addMachines(model, "real", List.of(Map.of("count", size))), size);
            checkRunning(engine, before + size);
            return seconds;
        } finally {
            api.submit(Map.of("model", model, "op", "destroy-model")).await();
            checkRunning(engine, before);
        }
    }

    private double timeBareCalls(Http engine, int size, int concurrency) {
        String prefix = "bare-" + UUID.randomUUID() + "-";
        long before = countRunning(engine).await();
        try {
            long start = System.nanoTime();
            Http.inParallel(size, concurrency, number -> launch(engine, prefix + number));
            double seconds = Figure.secondsSince(start);
            checkRunning(engine, before + size);
            return seconds;
        } finally {
            // After a failed launch, some of the names do not exist.
            Http.inParallel(size, 16, number -> remove(engine, prefix + number).otherwiseEmpty());
            checkRunning(engine, before);
        }
    }

    private void checkRunning(Http engine, long expected) {
        long running = countRunning(engine).await();
        verify(running == expected, "%s runs %s containers, not %s", name(), running, expected);
    }

    private String socketPath() {
        return socket(requireNonNull(System.getenv(variable)));
    }
}
