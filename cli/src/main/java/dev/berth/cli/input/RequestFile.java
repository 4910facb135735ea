package dev.berth.cli.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.yaml.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads requests written as JSON, a JSON array, JSON Lines or YAML. Any fault refuses the whole file. */
public final class RequestFile {
    private static final Pattern YAML_NAME = Pattern.compile("(?i).*\\.ya?ml");
    private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(json|jsonl|ndjson)");
    private static final Pattern JSON_START = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+\"");
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

    /** A request as it was written, which may lack an id and a model. */
    public interface Binder {
        Request bind(ObjectNode written);
    }

    private final InputFile file;
    private final Binder binder;
    private final List<Request> requests = new ArrayList<>();

    private RequestFile(InputFile file, Binder binder) {
        this.file = file;
        this.binder = binder;
    }

    public static List<Request> read(InputFile file, Binder binder) {
        RequestFile reader = new RequestFile(file, binder);
        if (isJson(file)) {
            reader.readJson();
        } else {
            file.yamlDocuments().stream()
                    .flatMap(document -> document.list().stream())
                    .forEach(reader::addYaml);
        }
        if (reader.requests.isEmpty()) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, file.name() + " holds no requests");
        }
        return reader.requests;
    }

    private static boolean isJson(InputFile file) {
        return JSON_NAME.matcher(file.name()).matches()
                || (!YAML_NAME.matcher(file.name()).matches()
                        && JSON_START.matcher(file.text()).lookingAt());
    }

    private void addYaml(Node node) {
        try {
            add(YamlTrees.toJson(node, UnaryOperator.identity()));
        } catch (Refusal refusal) {
            throw YamlTrees.locate(refusal.fault(), node).refusal();
        }
    }

    private void readJson() {
        try (JsonParser parser = JSON.createParser(file.text())) {
            readValues(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void readValues(JsonParser parser) throws IOException {
        JsonLocation start = parser.currentLocation();
        try {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                start = parser.currentTokenLocation();
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    add(Json.MAPPER.readTree(parser));
                }
            }
        } catch (Refusal refusal) {
            throw placed(refusal.fault(), start);
        } catch (StreamConstraintsException e) {
            String limit =
                    "a request is limited to " + Limits.NESTING + " levels of nesting, and to short names and numbers";
            throw placed(Fault.of(ErrorCode.LIMIT_EXCEEDED, limit), start);
        } catch (JsonProcessingException e) {
            // What follows the first clause is advice for programmers who use Jackson.
            String reason = e.getOriginalMessage()
                    .replaceFirst("(?s)( \\((start marker|for \\w+ starting) at|: enable `).*", "");
            throw placed(Fault.of(ErrorCode.INVALID_REQUEST, "invalid JSON: " + reason), parser.currentLocation());
        }
    }

    private void add(JsonNode value) {
        if (!(value instanceof ObjectNode written)) {
            throw new Refusal(ErrorCode.INVALID_REQUEST, "a request is a map of fields, such as op and machines");
        }
        requests.add(binder.bind(written));
    }

    private Refusal placed(Fault fault, JsonLocation at) {
        return fault.withPosition(new Position(file.name(), at.getLineNr(), at.getColumnNr()))
                .refusal();
    }
}
