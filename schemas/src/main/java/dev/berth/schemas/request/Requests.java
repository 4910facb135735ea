package dev.berth.schemas.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.type.LogicalType;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one reader and writer of requests. Whatever is not a request is refused, naming the field. */
public final class Requests {
    private static final List<String> ENVELOPE_FIELDS = List.of("id", "model", "manager", "timeout", "dryRun");

    private static final ObjectMapper STRICT = Json.conventions(JsonMapper.builder(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Limits.NESTING)
                            .build())
                    .build()))
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            // A machine id may be written 3, but 22.10 read as a number would lose its last digit.
            .withCoercionConfig(
                    LogicalType.Textual, text -> text.setCoercion(CoercionInputShape.Float, CoercionAction.Fail))
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, JsonInclude.Include.ALWAYS))
            .withConfigOverride(
                    boolean.class,
                    flags -> flags.setIncludeAsProperty(
                            JsonInclude.Value.construct(JsonInclude.Include.NON_DEFAULT, null)))
            // An empty parent or base, as from an unset shell variable, must reach the checks and not become a default.
            .withConfigOverride(
                    String.class,
                    texts ->
                            texts.setIncludeAsProperty(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null)))
            .registerSubtypes(Op.class.getPermittedSubclasses())
            .build();

    private record Envelope(
            String id,
            String model,
            @Nullable String manager,
            @Nullable Duration timeout,
            boolean dryRun) {}

    private Requests() {}

    /** Reads bytes as one JSON object, within the limits on size and nesting. */
    public static ObjectNode tree(byte[] json) {
        checkSize(json.length);
        try {
            if (STRICT.readTree(json) instanceof ObjectNode object) {
                return object;
            }
            throw new Refusal(ErrorCode.INVALID_REQUEST, "a request must be a JSON object");
        } catch (StreamConstraintsException e) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED,
                    "a request is limited to " + Limits.NESTING + " levels of nesting, and to short names and numbers");
        } catch (JsonProcessingException e) {
            JsonLocation at = requireNonNullElse(e.getLocation(), JsonLocation.NA);
            throw new Refusal(
                    ErrorCode.INVALID_REQUEST,
                    "invalid JSON at line " + at.getLineNr() + ", column " + at.getColumnNr() + ": "
                            + withoutQuotes(e.getOriginalMessage()));
        } catch (IOException e) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, "invalid JSON: its encoding is broken");
        }
    }

    /** Binds an object that has its {@code id} and {@code model}. */
    public static Request read(ObjectNode tree) {
        tree.properties().forEach(field -> checkUnicode(field.getKey(), field.getValue()));
        ObjectNode op = tree.objectNode().setAll(tree);
        ObjectNode shared = tree.objectNode().setAll(tree);
        try {
            Envelope envelope = STRICT.treeToValue(shared.retain(ENVELOPE_FIELDS), Envelope.class);
            return new Request(
                    envelope.id(),
                    envelope.model(),
                    envelope.manager(),
                    envelope.timeout(),
                    envelope.dryRun(),
                    STRICT.treeToValue(op.remove(ENVELOPE_FIELDS), Op.class));
        } catch (JsonMappingException e) {
            throw BindingFaults.explain(e, tree, ENVELOPE_FIELDS).refusal();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Request read(byte[] json) {
        return read(tree(json));
    }

    /** The canonical form: fixed key order, and nothing that is at its default. */
    public static byte[] write(Request request) {
        ObjectNode tree = STRICT.valueToTree(
                new Envelope(request.id(), request.model(), request.manager(), request.timeout(), request.dryRun()));
        byte[] json = Json.write(tree.setAll(STRICT.<ObjectNode>valueToTree(request.op())));
        checkSize(json.length);
        return json;
    }

    /** Equal for requests that ask for the same thing, whatever their id, spelling or {@code dryRun}. */
    public static String fingerprint(Request request) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(STRICT.writeValueAsBytes(
                    new Envelope("", request.model(), request.manager(), request.timeout(), false)));
            return HexFormat.of().formatHex(digest.digest(STRICT.writeValueAsBytes(request.op())), 0, 16);
        } catch (NoSuchAlgorithmException | JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Jackson quotes the text at fault, which may be a secret, and faults reach public topics. A field's name is none. */
    private static String withoutQuotes(String message) {
        if (message.startsWith("Duplicate field")) {
            return message;
        }
        int expectation = message.lastIndexOf(": was expecting ");
        return message.replaceFirst("(?s) ?['(:].*", "") + (expectation < 0 ? "" : message.substring(expectation));
    }

    /** JSON can spell half of a surrogate pair, which no store or provider can hold. */
    private static void checkUnicode(String field, JsonNode value) {
        if (value.isTextual() && isTorn(value.textValue())) {
            throw notUnicode(field);
        }
        for (Map.Entry<String, JsonNode> inner : value.properties()) {
            if (isTorn(inner.getKey())) {
                throw notUnicode(field);
            }
        }
        value.forEach(inner -> checkUnicode(field, inner));
    }

    private static boolean isTorn(String text) {
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (Character.getType(text.codePointAt(at)) == Character.SURROGATE) {
                return true;
            }
        }
        return false;
    }

    private static Refusal notUnicode(String field) {
        return Refusal.invalid(field, field + " holds text that is not Unicode: half of a surrogate pair");
    }

    private static void checkSize(int bytes) {
        if (bytes > Limits.REQUEST_BYTES) {
            throw new Refusal(
                    ErrorCode.LIMIT_EXCEEDED,
                    "a request is limited to " + Limits.REQUEST_BYTES / 1024 + " KiB; this has " + bytes + " bytes");
        }
    }
}
