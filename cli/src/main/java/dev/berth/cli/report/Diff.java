package dev.berth.cli.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.StepKind;
import dev.berth.schemas.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A stack's steps as a diff. What is unchanged is left out, and many like steps are folded into one. */
final class Diff {
    private static final int FOLD_FROM = 5;
    private static final int NAMES_PER_LINE = 6;
    private static final ImmutableSet<String> MEBIBYTES = ImmutableSet.of("constraints.mem", "constraints.root-disk");
    private static final String INDENT = "      ";

    /** What steps must share to be folded. */
    private record Like(
            StepKind step, String type, @Nullable String application, List<Change> changes, boolean failed) {
        static Like of(Item item) {
            return new Like(
                    requireNonNull(item.step()),
                    urn(item).get(0),
                    item.unit() == null ? null : item.unit().application(),
                    requireNonNullElse(item.changes(), List.of()),
                    item.error() != null && item.error().code() != ErrorCode.DESTROY_NOT_ALLOWED);
        }
    }

    private final Console console;
    private final boolean done;

    /** {@code done} says whether the steps were taken, or only planned. */
    Diff(Console console, boolean done) {
        this.console = console;
        this.done = done;
    }

    static boolean shows(Item item) {
        return item.step() != null && (item.step() != StepKind.SAME || item.error() != null);
    }

    void print(List<Item> items) {
        Map<Like, List<Item>> groups = items.stream().collect(Collectors.groupingBy(Like::of));
        for (Item item : items) {
            Like like = Like.of(item);
            List<Item> group = requireNonNull(groups.get(like));
            if (group.size() < FOLD_FROM) {
                step(like, List.of(like.type() + " " + name(item) + machine(item)));
            } else if (group.get(0).index() == item.index()) {
                step(like, folded(like, group));
            }
        }
    }

    private void step(Like like, List<String> subject) {
        Colour colour = like.failed() ? Colour.RED : colour(like.step());
        console.line(colour, "  " + action(like) + " " + String.join(",\n" + INDENT + "  ", subject));
        for (Change change : like.changes()) {
            console.line(change.replaces() ? Colour.RED : colour, INDENT + describe(like.step(), change));
        }
    }

    private static List<String> folded(Like like, List<Item> group) {
        List<String> lines = Lists.partition(Ranges.of(group.stream().map(Diff::name)), NAMES_PER_LINE).stream()
                .map(names -> String.join(", ", names))
                .collect(Collectors.toCollection(ArrayList::new));
        lines.set(0, Spelling.count(group.size(), like.type()) + ": " + lines.get(0));
        return lines;
    }

    private String action(Like like) {
        StepKind step = like.step();
        if (like.failed()) {
            return "! " + (done ? "failed to " : "would fail to ") + (step == StepKind.SAME ? "confirm" : step);
        }
        String sign =
                switch (step) {
                    case CREATE -> "+";
                    case UPDATE, SAME -> "~";
                    case REPLACE -> "±";
                    case DELETE -> "-";
                };
        return sign + " " + step + (done ? "d" : "");
    }

    private static Colour colour(StepKind step) {
        return switch (step) {
            case CREATE -> Colour.GREEN;
            case UPDATE, SAME -> Colour.YELLOW;
            case REPLACE -> Colour.MAGENTA;
            case DELETE -> Colour.RED;
        };
    }

    private static String describe(StepKind step, Change change) {
        String values;
        if (step == StepKind.CREATE) {
            values = value(change, change.to());
        } else if (change.to() == null
                && (change.field().equals("drift") || change.field().equals("host"))) {
            // These two are not fields of the file, so nothing about them becomes unset.
            values = value(change, change.from());
        } else {
            values = value(change, change.from()) + " → " + value(change, change.to());
        }
        // A line break in a label must not pass for a step of the plan.
        return (change.field() + ": " + values).replace("\n", "\\n")
                + (change.replaces() ? "  (forces replacement)" : "");
    }

    private static String value(Change change, @Nullable String text) {
        if (text == null || text.isEmpty()) {
            return text == null ? "(unset)" : "\"\"";
        }
        return MEBIBYTES.contains(change.field()) ? text + "M" : text;
    }

    /** A machine that is only planned has no id that could be relied on. */
    private String machine(Item item) {
        boolean exists = done || item.step() == StepKind.UPDATE || item.step() == StepKind.DELETE;
        if (item.machine() == null || !exists) {
            return "";
        }
        return item.unit() == null
                ? " (id " + item.machine() + ")"
                : " on " + item.machine().describe();
    }

    private static String name(Item item) {
        return urn(item).get(1);
    }

    /** The type and the name in {@code urn:berth:MODEL:STACK:TYPE:NAME}. */
    private static List<String> urn(Item item) {
        return Splitter.on(':').limit(6).splitToList(requireNonNull(item.urn())).subList(4, 6);
    }
}
