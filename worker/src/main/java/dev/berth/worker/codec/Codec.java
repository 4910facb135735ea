package dev.berth.worker.codec;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Report;
import dev.berth.worker.decider.WorkTypes;
import dev.berth.worker.decider.state.Key;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One byte of format version, then the record in Smile: binary JSON that writes a repeated name or string once, which
 * is what a page of like machines mostly is.
 */
public final class Codec {
    public static final byte FORMAT = 1;

    private static final ObjectMapper SMILE = Json.conventions(SmileMapper.builder())
            .enable(SmileGenerator.Feature.CHECK_SHARED_STRING_VALUES)
            .registerSubtypes(WorkTypes.ALL)
            .registerSubtypes(Op.class.getPermittedSubclasses())
            .registerSubtypes(Call.class.getPermittedSubclasses())
            .registerSubtypes(Answer.class.getPermittedSubclasses())
            .registerSubtypes(Report.class.getPermittedSubclasses())
            .build();

    private record Mapping(ObjectReader reader, ObjectWriter writer) {}

    private static final Map<List<Class<?>>, Mapping> MAPPINGS = new ConcurrentHashMap<>();

    private Codec() {}

    public static <V> byte[] encode(Class<V> type, V value) {
        return encode(mapping(type, null), value);
    }

    public static byte[] encode(Key<?> key, Object value) {
        return encode(mapping(key.type(), key.element()), value);
    }

    public static <V> V decode(Class<V> type, byte[] bytes) {
        return decode(mapping(type, null), bytes);
    }

    public static <V> V decode(Key<V> key, byte[] bytes) {
        return decode(mapping(key.type(), key.element()), bytes);
    }

    private static byte[] encode(Mapping mapping, Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(FORMAT);
        try {
            mapping.writer().writeValue(bytes, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // The public methods tie V to the mapping.
    private static <V> V decode(Mapping mapping, byte[] bytes) {
        if (bytes.length == 0 || bytes[0] != FORMAT) {
            throw new IllegalArgumentException(
                    "the record is not in format " + FORMAT + ": was it written by a newer Berth?");
        }
        try {
            return mapping.reader().readValue(bytes, 1, bytes.length - 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Mapping mapping(Class<?> type, @Nullable Class<?> element) {
        return MAPPINGS.computeIfAbsent(element == null ? List.of(type) : List.of(type, element), absent -> {
            JavaType full = element == null
                    ? SMILE.constructType(type)
                    : SMILE.getTypeFactory().constructParametricType(type, element);
            return new Mapping(SMILE.readerFor(full), SMILE.writerFor(full));
        });
    }
}
