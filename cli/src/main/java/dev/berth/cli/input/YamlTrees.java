package dev.berth.cli.input;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.yaml.Node;
import java.util.Comparator;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns YAML into the JSON that records bind from, and finds a field of that JSON in the YAML again. */
public final class YamlTrees {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,17}");
    private static final Pattern INDEX = Pattern.compile("\\[([0-9]{1,9})]");

    private YamlTrees() {}

    /** Each value's text goes through {@code expand} first. */
    public static JsonNode toJson(Node node, UnaryOperator<String> expand) {
        if (node instanceof Node.Mapping mapping) {
            return object(mapping, expand);
        }
        if (node instanceof Node.Sequence sequence) {
            ArrayNode array = JSON.arrayNode();
            sequence.items().forEach(item -> array.add(toJson(item, expand)));
            return array;
        }
        if (node instanceof Node.Tagged) {
            throw invalid("YAML tags are not read; put a value that starts with ! in quotes", node.at());
        }
        try {
            return node instanceof Node.Scalar scalar ? scalar(expand.apply(scalar.text())) : JSON.nullNode();
        } catch (Refusal refusal) {
            throw refusal.fault().withPosition(node.at()).refusal();
        }
    }

    /** Gives a fault the place of its field, such as {@code machines[2].count}, or of the nearest thing around it. */
    public static Fault locate(Fault fault, Node root) {
        return fault.at() != null
                ? fault
                : fault.withPosition(find(root, root.at(), requireNonNullElse(fault.field(), "")));
    }

    private static Position find(Node node, Position soFar, String path) {
        Matcher index = INDEX.matcher(path);
        if (node instanceof Node.Sequence sequence && index.lookingAt()) {
            int at = Integer.parseInt(index.group(1));
            if (at < sequence.items().size()) {
                Node item = sequence.items().get(at);
                return find(item, item.at(), path.substring(index.end()));
            }
        }
        if (node instanceof Node.Mapping mapping) {
            // Keys may hold dots themselves, as bootstrap.servers does.
            String rest = path.replaceFirst("^\\.", "");
            return mapping.entries().values().stream()
                    .filter(entry -> (rest + ".").startsWith(entry.key() + ".") || rest.startsWith(entry.key() + "["))
                    .max(Comparator.comparingInt(entry -> entry.key().length()))
                    .map(entry -> find(
                            entry.value(),
                            entry.at(),
                            rest.substring(entry.key().length())))
                    .orElse(soFar);
        }
        return soFar;
    }

    private static ObjectNode object(Node.Mapping mapping, UnaryOperator<String> expand) {
        if (!mapping.repeats().isEmpty()) {
            Node.Entry repeat = mapping.repeats().get(0);
            throw invalid("the key \"" + repeat.key() + "\" is given twice", repeat.at());
        }
        ObjectNode object = JSON.objectNode();
        mapping.entries().forEach((key, entry) -> object.set(key, toJson(entry.value(), expand)));
        return object;
    }

    /** Only what reads back as the same text is typed, so that 22.10, 007 and no stay as they were written. */
    private static JsonNode scalar(String text) {
        if (text.equals("true") || text.equals("false")) {
            return JSON.booleanNode(Boolean.parseBoolean(text));
        }
        return INTEGER.matcher(text).matches() ? JSON.numberNode(Long.parseLong(text)) : JSON.textNode(text);
    }

    private static Refusal invalid(String message, Position at) {
        return Fault.of(ErrorCode.INVALID_REQUEST, message).withPosition(at).refusal();
    }
}
