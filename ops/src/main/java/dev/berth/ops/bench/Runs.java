package dev.berth.ops.bench;

import com.google.common.math.Quantiles;
import java.util.List;

/** The figures of a workload's first run after start-up, and of those that followed. */
record Runs(String name, int size, List<Figure> cold, List<List<Figure>> warm) {
    List<Double> warmValues(String figure) {
        return warm.stream().map(run -> find(run, figure).value()).toList();
    }

    /** The warm median, or the only run's figure. */
    Figure typical(String figure) {
        Figure first = find(cold, figure);
        return warm.isEmpty()
                ? first
                : new Figure(figure, Quantiles.median().compute(warmValues(figure)), first.unit());
    }

    private static Figure find(List<Figure> run, String name) {
        return run.stream()
                .filter(figure -> figure.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
