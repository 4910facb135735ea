package dev.berth.gateway.view;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Walks a result's top-level fields, so that a part can be indexed and then stored as the bytes that it came in. */
final class ResultReader {
    /** A value beside its own JSON. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Part<T>(T value, byte[] json) {}

    private final byte[] json;
    private final JsonParser parser;

    private ResultReader(byte[] json) throws IOException {
        this.json = json;
        parser = Json.MAPPER.createParser(json);
    }

    /** The value of a field, or each element if it is an array. */
    static <T> List<Part<T>> parts(byte[] result, String field, Class<T> type) {
        try {
            return new ResultReader(result).read(field, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> Part<T> part(byte[] result, String field, Class<T> type) {
        List<Part<T>> parts = parts(result, field, type);
        if (parts.size() != 1) {
            throw new IllegalArgumentException("it has no " + field);
        }
        return parts.get(0);
    }

    private <T> List<Part<T>> read(String field, Class<T> type) throws IOException {
        List<Part<T>> parts = new ArrayList<>();
        try (parser) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                JsonToken first = parser.nextToken();
                if (name.equals("format") && parser.getIntValue() > Result.FORMAT) {
                    throw new IllegalStateException(
                            "the workers write results in format " + parser.getIntValue() + ": upgrade this gateway");
                } else if (!name.equals(field)) {
                    parser.skipChildren();
                } else if (first == JsonToken.START_ARRAY) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        parts.add(readPart(type));
                    }
                } else {
                    parts.add(readPart(type));
                }
            }
        }
        return parts;
    }

    private <T> Part<T> readPart(Class<T> type) throws IOException {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        T value = Json.MAPPER.readValue(parser, type);
        return new Part<>(value, Arrays.copyOfRange(json, start, (int)
                parser.currentLocation().getByteOffset()));
    }
}
