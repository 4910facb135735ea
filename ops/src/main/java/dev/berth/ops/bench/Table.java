package dev.berth.ops.bench;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The results as a Markdown table. */
final class Table {
    private static final String ROW = "| %-8s | %6s | %-22s | %10s | %11s | %20s |";

    private Table() {}

    static String heading() {
        String titles = ROW.formatted("scenario", "size", "figure", "cold", "warm median", "warm range");
        return "Java %s, %d cores, server heap %s%n%n%s%n%s"
                .formatted(
                        Runtime.version(),
                        Runtime.getRuntime().availableProcessors(),
                        Standalone.HEAP,
                        titles,
                        titles.replaceAll("[^|]", "-"));
    }

    static List<String> rows(String scenario, int size, List<Figure> cold, List<List<Figure>> warm) {
        List<String> rows = new ArrayList<>();
        for (int index = 0; index < cold.size(); index++) {
            int place = index;
            Figure first = cold.get(place);
            List<Double> values =
                    warm.stream().map(run -> run.get(place).value()).toList();
            rows.add(ROW.formatted(
                    scenario,
                    number(size),
                    first.name() + " (" + first.unit() + ")",
                    number(first.value()),
                    values.isEmpty() ? "" : number(Quantiles.median().compute(values)),
                    values.isEmpty()
                            ? ""
                            : number(Collections.min(values)) + " to " + number(Collections.max(values))));
        }
        return rows;
    }

    private static String number(double value) {
        return String.format(
                Locale.ROOT,
                value >= 100 || value == Math.rint(value) ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f",
                value);
    }
}
