package dev.berth.ops.bench;

import java.util.List;
import java.util.Locale;

/** Results in Markdown. */
interface Table {
    String heading(Runs runs);

    List<String> rows(Runs runs);

    @SuppressWarnings("AnnotateFormatMethod")
    static String heading(String format, Object... titles) {
        String line = format.formatted(titles);
        return "\n" + line + "\n" + line.replaceAll("[^|]", "-");
    }

    static String number(double value) {
        return String.format(
                Locale.ROOT,
                value >= 100 || value == Math.rint(value) ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f",
                value);
    }
}
