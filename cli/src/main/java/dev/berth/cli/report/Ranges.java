package dev.berth.cli.report;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes many names briefly and loses none: {@code web/0 … web/49}. */
final class Ranges {
    private static final Pattern NUMBERED = Pattern.compile("(.*\\D)?(0|[1-9]\\d{0,17})");
    private static final int SHORTEST = 3;

    /** A name that does not end in a number has {@code NONE}, which no number follows. */
    private record Name(String stem, long number) {
        static final long NONE = -2;

        static Name of(String text) {
            Matcher parts = NUMBERED.matcher(text);
            return parts.matches()
                    ? new Name(requireNonNullElse(parts.group(1), ""), Long.parseLong(parts.group(2)))
                    : new Name(text, NONE);
        }

        boolean follows(Name other) {
            return stem.equals(other.stem) && number == other.number + 1;
        }

        @Override
        public String toString() {
            return number == NONE ? stem : stem + number;
        }
    }

    private Ranges() {}

    static List<String> of(Stream<String> texts) {
        List<Name> names = texts.map(Name::of)
                .sorted(Comparator.comparing(Name::stem).thenComparingLong(Name::number))
                .toList();
        List<String> ranges = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= names.size(); end++) {
            if (end < names.size() && names.get(end).follows(names.get(end - 1))) {
                continue;
            }
            if (end - start >= SHORTEST) {
                ranges.add(names.get(start) + " … " + names.get(end - 1));
            } else {
                names.subList(start, end).forEach(name -> ranges.add(name.toString()));
            }
            start = end;
        }
        return ranges;
    }
}
