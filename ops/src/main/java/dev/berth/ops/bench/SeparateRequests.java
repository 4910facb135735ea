package dev.berth.ops.bench;

import java.util.List;
import java.util.function.IntFunction;

/** Many requests for one machine each, all in one model. Subclasses say how they travel. */
abstract class SeparateRequests implements Scenario {
    /** The final summaries, and the seconds from sending the first request until the last of them came. */
    record Answers(List<String> summaries, double seconds) {}

    abstract Answers send(Standalone berth, String model, int requests) throws Exception;

    @Override
    public int size() {
        return 20_000;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) throws Exception {
        String model = berth.api().newModel();
        IntFunction<Figure> cpu = berth.cpuPerItem();
        Answers answers = send(berth, model, size);
        List<Figure> figures = List.of(Figure.rate("requests", size, answers.seconds()), cpu.apply(size));
        berth.api().checkOneMachineEach(model, size, answers.summaries().stream());
        return figures;
    }
}
