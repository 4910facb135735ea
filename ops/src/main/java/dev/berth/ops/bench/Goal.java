package dev.berth.ops.bench;

import static dev.berth.ops.bench.Table.number;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One row of the closing table: a figure of Berth's, what it is compared with, and how good it should be. */
record Goal(String work, Source berth, @Nullable Source other, Bound bound, double value) {
    private static final String ROW = "| %-62s | %10s | %-32s | %6s | %-24s | %-3s |";
    static final String HEADING = Table.heading(ROW, "work", "Berth", "compared with", "ratio", "goal", "met");

    /** A figure of a scenario or a peer, and what the table calls its owner. */
    record Source(String label, String workload, String figure) {
        Optional<Figure> in(Map<String, Runs> results) {
            return Optional.ofNullable(results.get(workload)).map(runs -> runs.typical(figure));
        }
    }

    enum Bound {
        TIMES_AS_FAST("at least %s× as fast"),
        TIMES_AS_LONG("at most %s× the time"),
        CEILING("at most %s");

        private final String wording;

        Bound(String wording) {
            this.wording = wording;
        }
    }

    /** Empty unless both sides have been measured. */
    Optional<String> row(Map<String, Runs> results) {
        return berth.in(results)
                .flatMap(ours -> other == null
                        ? Optional.of(alone(ours))
                        : other.in(results).map(theirs -> beside(ours, other.label(), theirs)));
    }

    private String alone(Figure ours) {
        return row(ours, "", "", text(new Figure(work, value, ours.unit())), ours.value() <= value);
    }

    private String beside(Figure ours, String label, Figure theirs) {
        double time = ours.unit().equals("/s") ? theirs.value() / ours.value() : ours.value() / theirs.value();
        double ratio = bound == Bound.TIMES_AS_FAST ? 1 / time : time;
        boolean met = bound == Bound.TIMES_AS_FAST ? ratio >= value : ratio <= value;
        return row(ours, label + ": " + text(theirs), number(ratio) + "×", plain(value), met);
    }

    private String row(Figure ours, String theirs, String ratio, String limit, boolean met) {
        return ROW.formatted(work, text(ours), theirs, ratio, bound.wording.formatted(limit), met ? "yes" : "no");
    }

    private static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    private static String text(Figure figure) {
        return number(figure.value()) + (Character.isLetter(figure.unit().charAt(0)) ? " " : "") + figure.unit();
    }
}
