package dev.berth.ops.bench;

import java.util.List;
import java.util.stream.IntStream;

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
        List<Double> seconds = IntStream.range(0, size)
                .mapToObj(number -> berth.api().run(Api.oneMachine(model, number), 1))
                .toList();
        berth.api().checkRunning(model, size);
        return Figure.percentiles(seconds);
    }
}
