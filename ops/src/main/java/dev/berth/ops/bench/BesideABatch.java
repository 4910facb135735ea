package dev.berth.ops.bench;

import com.google.common.util.concurrent.Uninterruptibles;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Requests for one machine while a large batch runs in the same model. */
final class BesideABatch implements Scenario {
    // They are sent by the clock, not one after another, so that a stall counts against every request that it holds up.
    private static final Duration PACE = Duration.ofMillis(25);

    @Override
    public String name() {
        return "busy";
    }

    @Override
    public int size() {
        return 100_000;
    }

    @Override
    public int mostWarmRuns() {
        return 2;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) {
        Api api = berth.api();
        String model = api.newModel();
        Future<Double> batch = api.start(Api.addMachines(model, "batch", Batch.mix(size)), size);
        List<Future<Double>> singles = new ArrayList<>();
        do {
            singles.add(api.start(Api.oneMachine(model, singles.size()), 1));
            Uninterruptibles.sleepUninterruptibly(PACE);
        } while (!batch.isComplete());
        List<Figure> figures = new ArrayList<>(Figure.percentiles(
                singles.stream().map(single -> single.await()).toList()));
        figures.add(Figure.rate("the batch's machines", size, batch.await()));
        api.checkRunning(model, size + singles.size());
        return figures;
    }
}
