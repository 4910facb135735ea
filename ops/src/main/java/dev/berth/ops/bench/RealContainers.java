package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** One request for real containers, against bare calls to the engine at whichever concurrency serves them best. */
abstract class RealContainers implements Scenario {
    private final String variable;
    private List<Integer> concurrencies = List.of(2, 4, 16);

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
    public Map<String, Map<String, Object>> providers() {
        return Map.of(
                name(),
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
            List<Figure> figures = new ArrayList<>(timeBerth(berth, engine, size));
            figures.add(new Figure("bare calls", bare.getValue(), "s"));
            figures.add(new Figure("bare calls at once", bare.getKey(), "best"));
            return figures;
        }
    }

    private List<Figure> timeBerth(Standalone berth, Http engine, int size) {
        Api api = berth.api();
        String model = api.newModel(name());
        long before = countRunning(engine).await();
        try {
            IntFunction<Figure> cpu = berth.cpuPerItem();
            double seconds = api.run(Api.addMachines(model, "real", List.of(Map.of("count", size))), size);
            List<Figure> figures = List.of(new Figure("Berth", seconds, "s"), cpu.apply(size));
            checkRunning(engine, before + size);
            return figures;
        } finally {
            api.submit(Map.of("model", model, "op", "destroy-model")).await();
            checkRunning(engine, before);
        }
    }

    private double timeBareCalls(Http engine, int size, int concurrency) {
        return timeLaunches(
                engine, size, prefix -> Http.inParallel(size, concurrency, number -> launch(engine, prefix + number)));
    }

    /** Times a way to launch so many containers, each named by a prefix and its number, and then removes them. */
    final double timeLaunches(Http engine, int size, Consumer<String> launchAll) {
        String prefix = "bare-" + UUID.randomUUID() + "-";
        long before = countRunning(engine).await();
        try {
            double seconds = Figure.secondsFor(() -> launchAll.accept(prefix));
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

    final String socketPath() {
        return socket(requireNonNull(System.getenv(variable)));
    }
}
