package dev.berth.schemas.placement;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One disk directive, {@code pool,size,count} in any order. An empty pool and a size of 0 mean "not given". */
public record Disks(String pool, long size, int count) {
    private static final Pattern POOL = Pattern.compile("[a-zA-Z][-?a-zA-Z0-9]{0,62}");
    private static final Pattern COUNT = Pattern.compile("-?[0-9]+");
    private static final Pattern SIZE = Pattern.compile("(-?[0-9]{1,30}(?:\\.[0-9]{1,30})?)([MGTPEZY])(?:i?B)?");

    public static Disks parse(String text) {
        String pool = null;
        Long size = null;
        Integer count = null;
        for (String field : text.split(",", -1)) {
            Matcher sized = SIZE.matcher(field);
            if (POOL.matcher(field).matches()) {
                pool = once(text, "pool", pool, field);
            } else if (COUNT.matcher(field).matches()) {
                count = once(text, "count", count, count(text, field));
            } else if (sized.matches()) {
                size = once(text, "size", size, size(text, sized));
            } else if (!field.isEmpty()) {
                throw invalid(text, "\"" + field + "\" is not a pool, a size such as 10G or a count");
            }
        }
        if (pool == null && count == null && (size == null || size == 0)) {
            throw invalid(text, "give at least a pool, a size or a count");
        }
        return new Disks(requireNonNullElse(pool, ""), requireNonNullElse(size, 0L), requireNonNullElse(count, 1));
    }

    public List<Volume> volumes() {
        return Collections.nCopies(count, new Volume(pool, size));
    }

    private static int count(String text, String field) {
        int count = field.length() > 9 ? 0 : Integer.parseInt(field);
        if (count <= 0) {
            throw invalid(text, "the count must be from 1 to 999999999");
        }
        return count;
    }

    private static long size(String text, Matcher sized) {
        if (sized.group(1).startsWith("-")) {
            throw invalid(text, "the size must not be negative");
        }
        return Sizes.mebibytes(sized.group(1), sized.group(2))
                .orElseThrow(() -> invalid(text, "the size is too large"));
    }

    private static <T> T once(String text, String part, @Nullable T earlier, T value) {
        if (earlier != null) {
            throw invalid(text, "the " + part + " is given twice");
        }
        return value;
    }

    private static Refusal invalid(String text, String reason) {
        return new Refusal(ErrorCode.INVALID_DISKS, "invalid disk directive \"" + text + "\": " + reason);
    }
}
