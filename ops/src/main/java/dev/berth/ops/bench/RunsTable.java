package dev.berth.ops.bench;

import static dev.berth.ops.bench.Table.number;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;

/** Each figure of a workload, cold and warm. */
enum RunsTable implements Table {
    INSTANCE;

    private static final String ROW = "| %-14s | %9s | %-36s | %8s | %11s | %18s |";

    @Override
    public String heading(Runs runs) {
        return Table.heading(ROW, "scenario", "size", "figure", "cold", "warm median", "warm range");
    }

    @Override
    public List<String> rows(Runs runs) {
        return Lists.transform(runs.cold(), first -> {
            List<Double> warm = runs.warmValues(first.name());
            return ROW.formatted(
                    runs.name(),
                    number(runs.size()),
                    first.name() + " (" + first.unit() + ")",
                    number(first.value()),
                    warm.isEmpty() ? "" : number(runs.typical(first.name()).value()),
                    warm.size() < 2 ? "" : number(Collections.min(warm)) + " to " + number(Collections.max(warm)));
        });
    }
}
