package dev.berth.gateway.gather;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.summary.Item;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether two items failed for the same reason, though each message names its own instance. */
public final class Causes {
    // A bare number is a machine id only after a word that says so: item 500 must not lose the 500 of "HTTP 500".
    private static final Pattern PARTICULARS = Pattern.compile("""
            (?<!\\w) (?:
                berth-[0-9a-f]{6}-[\\w-]+
              | \\p{XDigit}{8} (?:-\\p{XDigit}{4}){3} -\\p{XDigit}{12}
              | (?: (?:i|r|vol|eni)-[0-9a-f]{8,} | (?<!sha256:|ami-|subnet-|sg-)[0-9a-f]{12,} ) \\b
              | (?i:request[\\ _-]?id) [:=] [\\ "]* [\\w-]+
              | \\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z?
              | \\d{1,3} (?:\\.\\d{1,3}){3} (?::\\d+)?
              | (?: machine | container | host | parent ) \\ "? (?<machine> \\d++ (?:/[a-z]++/\\d++)*+ )
              | (?<container> \\d++ (?:/[a-z]++/\\d++)++ )
              | (?<application> [a-z][a-z0-9-]*+ ) /\\d+ \\b
            )""", Pattern.COMMENTS);
    private static final Pattern LIST_INDEX = Pattern.compile("\\[\\d+]");
    private static final String BLANK = "…";
    private static final int DISTINCTIVE_LENGTH = 4;

    private Causes() {}

    /** Equal for items with one cause. */
    public static String of(Item item, Fault error) {
        String message = error.message();
        if (item.instanceId() != null && item.instanceId().length() >= DISTINCTIVE_LENGTH) {
            message = message.replace(item.instanceId(), BLANK);
        }
        Matcher found = PARTICULARS.matcher(message);
        StringBuilder cause = new StringBuilder(error.code().name()).append('\n');
        while (found.find()) {
            found.appendReplacement(cause, namesAnother(found, item) ? "$0" : BLANK);
        }
        found.appendTail(cause).append('\n').append(requireNonNullElse(error.field(), ""));
        return LIST_INDEX.matcher(cause).replaceAll("[]");
    }

    /** A machine or unit that is not the item's own, nor its host, is part of the cause. */
    private static boolean namesAnother(Matcher found, Item item) {
        String machine = found.group("machine") != null ? found.group("machine") : found.group("container");
        if (machine != null) {
            return item.machine() == null || !(item.machine().text() + "/").startsWith(machine + "/");
        }
        String application = found.group("application");
        return application != null
                && (item.unit() == null || !item.unit().application().equals(application));
    }
}
