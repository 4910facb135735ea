package dev.berth.ops.bench;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Applies a bundle, applies it again unchanged, and destroys its stack. */
record Stacks(String name, IntFunction<String> bundle, int otherResources) implements Scenario {
    static final Stacks OF_MACHINES = new Stacks(
            "stack",
            size -> IntStream.range(0, size)
                    .mapToObj(key -> "  m" + key + ": *m\n")
                    .collect(Collectors.joining("", "each: &m {constraints: mem=2G}\nmachines:\n", "")),
            0);
    static final Stacks OF_UNITS =
            new Stacks("stack-units", size -> "applications: {web: {constraints: mem=2G, num_units: " + size + "}}", 1);

    @Override
    public int size() {
        return 5_000;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) {
        Api api = berth.api();
        String model = api.newModel();
        int resources = size + otherResources;
        // Without allowDestroy, and with the machines counted after it, the second apply can only have left all the
        // same.
        Map<String, Object> apply =
                Map.of("model", model, "op", "apply", "stack", "bench", "bundle", bundle.apply(size));
        double applied = api.run(apply, resources);
        double reapplied = api.run(apply, resources);
        api.checkRunning(model, size);
        double destroyed = api.run(Map.of("model", model, "op", "destroy-stack", "stack", "bench"), resources);
        api.checkRunning(model, 0);
        return List.of(
                new Figure("apply", applied, "s"),
                new Figure("unchanged apply", reapplied, "s"),
                new Figure("destroy", destroyed, "s"));
    }
}
