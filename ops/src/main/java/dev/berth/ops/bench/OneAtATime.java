package dev.berth.ops.bench;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Requests for one machine, each sent when the last has ended. */
final class OneAtATime implements Scenario {
    @Override
    public String name() {
        return "latency";
    }

    @Override
    public int size() {
        return 300;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) {
        String model = berth.api().newModel();
        double[] millis = IntStream.range(0, size)
                .mapToDouble(number -> 1000 * berth.api().run(Api.oneMachine(model, number), 1))
                .toArray();
        berth.api().checkRunning(model, size);
        return Stream.of(50, 99)
                .map(rank -> new Figure(
                        "p" + rank, Quantiles.percentiles().index(rank).compute(millis), "ms"))
                .toList();
    }
}
