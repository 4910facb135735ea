package dev.berth.ops.bench;

import com.google.common.math.Quantiles;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** One measurement of one run. */
record Figure(String name, double value, String unit) {
    static Figure rate(String name, int items, double seconds) {
        return new Figure(name, items / seconds, "/s");
    }

    /** The median and the 99th percentile of some times. */
    static List<Figure> percentiles(Collection<Double> seconds) {
        return Stream.of(50, 99)
                .map(rank -> new Figure(
                        "p" + rank, 1000 * Quantiles.percentiles().index(rank).compute(seconds), "ms"))
                .toList();
    }

    static double secondsSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e9;
    }

    static double secondsFor(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return secondsSince(start);
    }
}
