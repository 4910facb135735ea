package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;

/** Fills one model, measures the server's memory and restarts, and then compares small jobs with an empty server's. */
final class Million implements Scenario {

    private static final int MOST_PROBES = 500;

    @Override
    public String name() {
        return "million";
    }

    @Override
    public int size() {
        return 1_000_000;
    }

    @Override
    public int mostWarmRuns() {
        return 0;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) throws IOException {
        long start = System.nanoTime();
        Fleet full = Fleet.fill(berth.api(), size);
        List<Figure> figures = new ArrayList<>();
        figures.add(Figure.rate("fill", size, Figure.secondsSince(start)));
        figures.add(new Figure("peak resident", berth.daemon().peakResidentMib(), "MiB"));
        figures.add(new Figure("live heap", berth.liveHeapMib(), "MiB"));

        berth.daemon().kill();
        figures.add(new Figure("restart after a kill", berth.startAgain(), "s"));
        figures.add(new Figure("stop", Figure.secondsFor(berth.daemon()::close), "s"));
        figures.add(new Figure("restart", berth.startAgain(), "s"));
        berth.api().checkCount(full.model(), "running", size);

        // Both servers have just started, so neither has had more of its code compiled.
        Standalone empty = new Standalone(berth.workshop(), Map.of());
        Fleet small = Fleet.fill(empty.api(), Math.min(size, Api.PAGE));
        int probes = Math.min(size, MOST_PROBES);
        Random random = new Random(1);
        figures.addAll(compare("one page", full, small, probes, (fleet, number) -> fleet.timePage(random)));
        figures.addAll(compare(
                "one machine",
                full,
                small,
                probes,
                (fleet, number) -> fleet.api().run(Api.oneMachine(fleet.model(), number), 1)));
        empty.daemon().close();
        return figures;
    }

    /** The two take turns, so that whatever else the machine does slows both. The first half warms them up. */
    private static List<Figure> compare(
            String name, Fleet full, Fleet empty, int probes, ToDoubleBiFunction<Fleet, Integer> probe) {
        List<Double> onFull = new ArrayList<>();
        List<Double> onEmpty = new ArrayList<>();
        for (int number = 0; number < probes; number++) {
            onFull.add(probe.applyAsDouble(full, number));
            onEmpty.add(probe.applyAsDouble(empty, number));
        }
        return List.of(laterMedian(name, onFull), laterMedian(name + ", empty", onEmpty));
    }

    private static Figure laterMedian(String name, List<Double> seconds) {
        return new Figure(
                name, 1000 * Quantiles.median().compute(seconds.subList(seconds.size() / 2, seconds.size())), "ms");
    }

    private record Fleet(Api api, String model, int machines) {
        static Fleet fill(Api api, int machines) {
            String model = api.newModel();
            for (int made = 0; made < machines; made += Limits.ITEMS) {
                int count = Math.min(Limits.ITEMS, machines - made);
                Map<String, ?> entry = Map.of("count", count, "constraints", "mem=2G", "labels", Map.of("role", "web"));
                api.run(Api.addMachines(model, "fill-" + made, List.of(entry)), count);
            }
            return new Fleet(api, model, machines);
        }

        /** A page from anywhere in the list, so that a large fleet's is seldom cached. */
        double timePage(Random random) {
            String after = machines > Api.PAGE ? "?after=" + random.nextInt(machines - Api.PAGE) : "";
            long start = System.nanoTime();
            byte[] page = api.get(Api.path(model) + "/machines" + after);
            double seconds = Figure.secondsSince(start);
            int listed = Json.read(page, JsonNode.class).path("items").size();
            verify(listed == Math.min(machines, Api.PAGE), "a page has %s machines", listed);
            return seconds;
        }
    }
}
