package dev.berth.worker.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.RequestHeaders;
import dev.berth.worker.decider.Input;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Reads whatever anyone wrote to the requests topic: bare JSON, a CloudEvent in either mode, or garbage. */
final class RequestRecords {
    private static final String DEFAULT_SENDER = "kafka";
    /** On a re-routed record, what was wrong with the original, which may have been too large to send again. */
    private static final String FAULT_HEADER = "berth-fault";

    private static final int NAME_CHARACTERS = 256;
    private static final int HEADER_BYTES = 512;
    private static final int EXCERPT_BYTES = 120;

    private RequestRecords() {}

    /** Throws a {@link Refusal} if the record does not name a request, and so cannot be answered. */
    static Input read(byte @Nullable [] value, Headers headers) {
        if (value == null) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, "the record has no value");
        }
        ObjectNode outer;
        Refusal refusal = null;
        try {
            outer = Requests.tree(value);
        } catch (Refusal strict) {
            outer = leniently(value).orElseThrow(() -> strict);
            refusal = strict;
        }
        ObjectNode tree = outer.has("specversion") ? eventData(outer) : outer;
        Input.Sender sender = new Input.Sender(
                name(tree, "model"),
                name(tree, "id"),
                header(headers, RequestHeaders.NONCE),
                requireNonNullElse(header(headers, RequestHeaders.SENDER), DEFAULT_SENDER),
                trace(headers, outer));
        try {
            return new Input.Submitted(sender, bind(tree, refusal, headers));
        } catch (Refusal invalid) {
            return new Input.Malformed(sender, Ascii.truncate(tree.path("op").asText(), 64, "…"), invalid.fault());
        }
    }

    static Input.Sender sender(Input input) {
        return input instanceof Input.Submitted submitted ? submitted.sender() : ((Input.Malformed) input).sender();
    }

    /** The value to re-route, which with {@link #headers} reads back as the same input and is sure to fit a record. */
    static byte[] value(Input input, byte[] original) {
        return input instanceof Input.Malformed malformed
                ? Json.write(Map.of(
                        "id",
                        malformed.sender().id(),
                        "model",
                        malformed.sender().model(),
                        "op",
                        malformed.op()))
                : original;
    }

    static Headers headers(Input input) {
        Input.Sender sender = sender(input);
        Headers headers =
                new RecordHeaders().add(RequestHeaders.SENDER, sender.name().getBytes(UTF_8));
        sender.trace().forEach((name, text) -> headers.add(name, text.getBytes(UTF_8)));
        Optional.ofNullable(sender.nonce())
                .ifPresent(nonce -> headers.add(RequestHeaders.NONCE, nonce.getBytes(UTF_8)));
        return input instanceof Input.Malformed malformed
                ? headers.add(FAULT_HEADER, Json.write(malformed.fault()))
                : headers;
    }

    /** The start of the record, cut before any field that may hold a secret, and before any spelling that could hide one. */
    static String excerpt(byte @Nullable [] value) {
        return value == null
                ? ""
                : new String(value, 0, Math.min(value.length, EXCERPT_BYTES), UTF_8)
                        .replaceFirst("(?is)(?:(user.?data|bundle|overlays|data_base64)|\\\\u|\\x00).*", "$1…");
    }

    private static Request bind(ObjectNode tree, @Nullable Refusal earlier, Headers headers) {
        Header rerouted = headers.lastHeader(FAULT_HEADER);
        Optional<Fault> fault = Optional.ofNullable(rerouted)
                .map(Header::value)
                .flatMap(RequestRecords::leniently)
                .flatMap(RequestRecords::fault);
        if (fault.isPresent()) {
            throw fault.get().refusal();
        }
        if (earlier != null) {
            throw earlier;
        }
        return Requests.read(tree);
    }

    private static Optional<Fault> fault(ObjectNode json) {
        try {
            return Optional.of(Json.MAPPER.treeToValue(json, Fault.class))
                    .filter(fault -> json.hasNonNull("code") && !json.has("at"));
        } catch (IOException notOurs) {
            return Optional.empty();
        }
    }

    /** A record over a limit, or with a repeated key, may still name its request. */
    private static Optional<ObjectNode> leniently(byte[] value) {
        try {
            return Json.MAPPER.readTree(value) instanceof ObjectNode object ? Optional.of(object) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static ObjectNode eventData(ObjectNode event) {
        JsonNode data = event.path("data");
        if (data instanceof ObjectNode object) {
            return object;
        }
        try {
            return Requests.tree(
                    data.isTextual()
                            ? data.asText().getBytes(UTF_8)
                            : Base64.getDecoder()
                                    .decode(event.path("data_base64").asText()));
        } catch (IllegalArgumentException | Refusal e) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, "the CloudEvent's data is not a JSON object");
        }
    }

    private static String name(ObjectNode tree, String field) {
        JsonNode value = tree.path(field);
        String name = value.isTextual() || value.isIntegralNumber() ? value.asText() : "";
        if (name.isEmpty() || name.length() > NAME_CHARACTERS) {
            throw new Refusal(
                    ErrorCode.INVALID_REQUEST,
                    "the record names no request: it needs \"" + field + "\", of up to " + NAME_CHARACTERS
                            + " characters");
        }
        // Text that is not valid Unicode could not be stored under a key.
        return new String(name.getBytes(UTF_8), UTF_8);
    }

    private static Map<String, String> trace(Headers headers, ObjectNode event) {
        Map<String, String> trace = new TreeMap<>();
        for (String name : List.of(RequestHeaders.TRACE_PARENT, RequestHeaders.TRACE_STATE)) {
            Stream.of(
                            header(headers, name),
                            header(headers, "ce_" + name),
                            event.path(name).textValue())
                    .filter(text -> text != null && text.length() <= HEADER_BYTES)
                    .findFirst()
                    .ifPresent(text -> trace.put(name, text));
        }
        return trace;
    }

    private static @Nullable String header(Headers headers, String name) {
        Header header = headers.lastHeader(name);
        byte[] value = header == null ? null : header.value();
        return value == null || value.length > HEADER_BYTES ? null : new String(value, UTF_8);
    }
}
