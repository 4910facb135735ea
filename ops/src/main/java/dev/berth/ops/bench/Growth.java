package dev.berth.ops.bench;

import static dev.berth.ops.bench.Table.number;

import com.google.common.collect.Lists;
import dev.berth.schemas.request.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The same steps at three sizes, to show what grows faster than its job. */
record Growth(String shape, Consumer<Trial> steps, Map<String, Map<String, Object>> providers)
        implements Scenario, Table {
    private static final String ROW = "| %-10s | %-52s | %8s | %8s | %8s | %8s |";
    private static final int SMALLEST = 10;
    private static final int STRIDE = 100;

    Growth(String shape, Consumer<Trial> steps) {
        this(shape, steps, Map.of());
    }

    @Override
    public String name() {
        return "growth-" + shape;
    }

    @Override
    public int size() {
        return Limits.ITEMS;
    }

    @Override
    public int mostWarmRuns() {
        return 0;
    }

    /** Every step's time at the smallest size, then at the middle one, then at the largest. */
    @Override
    public List<Figure> run(Standalone berth, int size) {
        List<Integer> sizes = sizes(size);
        if (size > SMALLEST) {
            var unusedWarmUp = trial(berth, sizes.get(1));
        }
        Map<Integer, List<Figure>> done = new HashMap<>();
        return sizes.stream()
                .flatMap(each -> done.computeIfAbsent(each, absent -> trial(berth, each)).stream())
                .toList();
    }

    @Override
    public Table table() {
        return this;
    }

    @Override
    public String heading(Runs runs) {
        List<String> sizes = Lists.transform(sizes(runs.size()), size -> number(size));
        return Table.heading(
                ROW, "shape", "milliseconds, with N =", sizes.get(0), sizes.get(1), sizes.get(2), "last step");
    }

    @Override
    public List<String> rows(Runs runs) {
        List<List<Figure>> columns = Lists.partition(runs.cold(), runs.cold().size() / 3);
        return IntStream.range(0, columns.get(0).size())
                .mapToObj(step -> {
                    List<Double> times =
                            Lists.transform(columns, column -> column.get(step).value());
                    return ROW.formatted(
                            shape,
                            columns.get(0).get(step).name(),
                            number(times.get(0)),
                            number(times.get(1)),
                            number(times.get(2)),
                            number(times.get(2) / times.get(1)) + "×");
                })
                .toList();
    }

    private List<Figure> trial(Standalone berth, int size) {
        Trial trial =
                new Trial(berth, size, providers.keySet().stream().findFirst().orElse(Api.SIM));
        steps.accept(trial);
        return trial.figures();
    }

    private static List<Integer> sizes(int largest) {
        int smallest = Math.min(SMALLEST, largest);
        return List.of(smallest, Math.max(smallest, largest / STRIDE), largest);
    }
}
