package dev.berth.gateway.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.text.Json;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Page} of rows that are JSON already. It ends early rather than grow past its bound in bytes. */
public final class JsonPage {
    private static final int LIST_BYTES = 4 << 20;

    private final int limit;
    private final int maxBytes;
    private final List<byte[]> rows = new ArrayList<>();
    private int bytes;
    private @Nullable String last;
    private @Nullable String next;

    JsonPage(int limit) {
        this(limit, LIST_BYTES);
    }

    JsonPage(int limit, int maxBytes) {
        this.limit = limit;
        this.maxBytes = maxBytes;
    }

    /** Takes the row, or answers false if it is for the next page. */
    boolean offer(String cursor, Supplier<byte[]> row) {
        if (rows.size() == limit || bytes >= maxBytes) {
            next = last;
            return false;
        }
        byte[] json = row.get();
        rows.add(json);
        bytes += json.length;
        last = cursor;
        return true;
    }

    /** Whether so many rows are sure to leave one over. */
    boolean isOverfilledBy(int count, long size) {
        return count > limit || (count > 1 && size >= 2L * maxBytes);
    }

    <T> Page<T> parse(Class<T> type) {
        return new Page<>(rows.stream().map(row -> Json.read(row, type)).toList(), next);
    }

    public byte[] toJson() {
        ByteArrayOutputStream json = new ByteArrayOutputStream(bytes + rows.size() + 256);
        json.writeBytes("{\"items\":[".getBytes(UTF_8));
        for (int row = 0; row < rows.size(); row++) {
            if (row > 0) {
                json.write(',');
            }
            json.writeBytes(rows.get(row));
        }
        json.writeBytes("],\"next\":".getBytes(UTF_8));
        json.writeBytes(next == null ? "null".getBytes(UTF_8) : Json.write(next));
        json.write('}');
        return json.toByteArray();
    }
}
