package dev.berth.worker.decider;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spoils good input as a careless edit would, so that most of it still gets past the parser. */
public final class Damage {
    private static final Pattern WORD = Pattern.compile("[\\w.@/=-]+|.", Pattern.DOTALL);
    private static final List<String> ODD_WORDS = List.of(
            "", "null", "true", "0", "-1", "1e9", "9".repeat(20), "[]", "{}", "\\", "\t", "é", "\0", "*x", "new");

    private Damage() {}

    /** One of the examples, with a few words replaced by odd ones or by any example's. */
    public static String to(List<String> examples, Random random) {
        List<String> words = words(RandomBundle.pick(random, examples));
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            words.set(
                    random.nextInt(words.size()),
                    RandomBundle.pick(
                            random, random.nextBoolean() ? ODD_WORDS : words(RandomBundle.pick(random, examples))));
        }
        return String.join("", words);
    }

    private static List<String> words(String text) {
        return WORD.matcher(text).results().map(MatchResult::group).collect(Collectors.toCollection(ArrayList::new));
    }
}
