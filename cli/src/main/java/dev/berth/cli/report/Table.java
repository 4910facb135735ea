package dev.berth.cli.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aligned columns. A column with nothing in it is left out. */
final class Table {
    private static final int GAP = 2;
    // One long value should push only its own row to the right.
    private static final int WIDEST = 48;

    private record Row(List<String> cells, List<String> below) {}

    private final List<String> headings;
    private final List<Row> rows = new ArrayList<>();

    Table(String... headings) {
        this.headings = List.of(headings);
    }

    void row(@Nullable Object... cells) {
        List<String> texts = new ArrayList<>();
        for (Object cell : cells) {
            texts.add(Objects.toString(cell, "").replace('\n', ' '));
        }
        rows.add(new Row(texts, new ArrayList<>()));
    }

    /** Adds a free line under the last row. */
    void below(String line) {
        rows.get(rows.size() - 1).below().add(line);
    }

    void print(Console console) {
        int[] widths = IntStream.range(0, headings.size()).map(this::width).toArray();
        console.line(join(headings, widths));
        for (Row row : rows) {
            console.line(join(row.cells(), widths));
            row.below().forEach(console::line);
        }
    }

    static String list(Collection<?> values) {
        return values.stream().map(Object::toString).collect(Collectors.joining(","));
    }

    static String pairs(Map<String, ?> values) {
        return values.entrySet().stream()
                .map(pair -> pair.getKey() + "="
                        + (pair.getValue() instanceof Collection<?> many ? list(many) : pair.getValue()))
                .collect(Collectors.joining(" "));
    }

    private int width(int column) {
        int widest = rows.stream()
                .mapToInt(row -> row.cells().get(column).length())
                .max()
                .orElse(0);
        return widest == 0
                ? 0
                : Math.min(WIDEST, Math.max(widest, headings.get(column).length()));
    }

    private static String join(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            if (widths[column] > 0) {
                String cell = cells.get(column);
                line.append(cell).append(" ".repeat(Math.max(0, widths[column] - cell.length()) + GAP));
            }
        }
        return line.toString().stripTrailing();
    }
}
