package dev.berth.schemas.yaml;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds nodes from a YAML parser's events, measuring what aliases would expand to without expanding them. */
public final class YamlReader {
    private static final int MAX_EXPANDED_VALUES = 2_000_000;
    private static final int MAX_EXPANDED_MEBIBYTES = 64;

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> PLAIN_TAGS =
            Set.of("!", Tag.STR.getValue(), Tag.INT.getValue(), Tag.FLOAT.getValue(), Tag.BOOL.getValue());
    private static final String MERGE = "<<";
    private static final String NO_BREAK_SPACE = "\u00a0";

    /** What files that are read as one, such as a bundle and its overlays, share: their anchors and their limits. */
    public static final class Expansion {
        private final Map<String, Anchored> anchors = new HashMap<>();
        private long values;
        private long characters;
    }

    private record Anchored(Node node, long values, long characters, int height) {}

    private final String file;
    private final Parser parser;
    private final Expansion expansion;
    private Position last;
    private int deepest;

    private YamlReader(String text, String file, Expansion expansion) {
        this.file = file;
        this.parser = new ParserImpl(new StreamReader(text), new LoaderOptions());
        this.expansion = expansion;
        this.last = new Position(file, 1, 1);
    }

    /** The file's documents, but for empty ones. Nothing can be read past a fault in the syntax, so it is thrown. */
    public static List<Node> documents(String text, String file, Expansion expansion) {
        YamlReader reader = new YamlReader(text, file, expansion);
        try {
            return reader.documents();
        } catch (MarkedYAMLException e) {
            throw reader.syntaxFault(e, text).refusal();
        } catch (ReaderException e) {
            String before = text.substring(0, Math.max(0, text.indexOf(e.getCodePoint())));
            int line = 1 + (int) before.chars().filter(each -> each == '\n').count();
            throw invalid("invalid YAML: the character U+%04X is not allowed".formatted(e.getCodePoint()))
                    .withHint("remove it, and save the file as UTF-8")
                    .withPosition(new Position(file, line, before.length() - before.lastIndexOf('\n')))
                    .refusal();
        } catch (YAMLException | IllegalArgumentException e) {
            throw reader.refusal(invalid("invalid YAML: " + e.getMessage()));
        }
    }

    private List<Node> documents() {
        List<Node> documents = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            if (parser.getEvent().is(Event.ID.DocumentStart)) {
                documents.add(node(0));
            }
        }
        documents.removeIf(Node.Empty.class::isInstance);
        return documents;
    }

    private Node node(int depth) {
        NodeEvent event = (NodeEvent) parser.getEvent();
        last = position(event.getStartMark());
        if (event instanceof AliasEvent) {
            return alias(event.getAnchor(), depth);
        }
        long valuesBefore = expansion.values;
        long charactersBefore = expansion.characters;
        int deepestBefore = deepest;
        deepest = depth;
        Node node;
        if (event instanceof ScalarEvent scalar) {
            grow(1, scalar.getValue().length(), depth);
            node = scalar(scalar);
        } else {
            grow(1, 0, depth + 1);
            node = event.is(Event.ID.SequenceStart) ? sequence(last, depth + 1) : mapping(last, depth + 1);
        }
        if (event.getAnchor() != null) {
            expansion.anchors.put(
                    event.getAnchor(),
                    new Anchored(
                            node,
                            expansion.values - valuesBefore,
                            expansion.characters - charactersBefore,
                            deepest - depth));
        }
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node alias(String name, int depth) {
        Anchored anchored = expansion.anchors.get(name);
        if (anchored == null) {
            throw refusal(invalid("the alias *" + name + " has no anchor before it")
                    .withHint("define &" + name + " earlier, outside the value that uses it"));
        }
        grow(anchored.values(), anchored.characters(), depth + anchored.height());
        return anchored.node();
    }

    private Node scalar(ScalarEvent event) {
        String tag = event.getTag();
        if (tag == null ? event.isPlain() && NULLS.contains(event.getValue()) : tag.equals(Tag.NULL.getValue())) {
            return new Node.Empty(last);
        }
        return tag == null || PLAIN_TAGS.contains(tag)
                ? new Node.Scalar(event.getValue(), last)
                : new Node.Tagged(tag, last);
    }

    private Node sequence(Position at, int depth) {
        long valuesBefore = expansion.values;
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            items.add(node(depth));
            // A list that is the whole document is a batch, and each of its items has the limit to itself.
            if (depth > 1 && expansion.values - valuesBefore > Limits.ITEMS) {
                throw overLimit("a list is limited to " + Limits.ITEMS + " items, with its aliases expanded");
            }
        }
        parser.getEvent();
        return new Node.Sequence(items, at);
    }

    private Node mapping(Position at, int depth) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        List<Node.Entry> repeats = new ArrayList<>();
        List<Node> merged = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Position keyAt = position(parser.peekEvent().getStartMark());
            String key = key(node(depth), keyAt);
            Node.Entry entry = new Node.Entry(key, keyAt, node(depth));
            if (key.equals(MERGE)) {
                merged.addAll(entry.value().list());
            } else if (entries.putIfAbsent(key, entry) != null) {
                repeats.add(entry);
            }
        }
        parser.getEvent();
        for (Node source : merged) {
            if (!(source instanceof Node.Mapping defaults)) {
                throw invalid("the merge key << takes a map or a list of maps")
                        .withPosition(at)
                        .refusal();
            }
            defaults.entries().forEach(entries::putIfAbsent);
            repeats.addAll(defaults.repeats());
        }
        return new Node.Mapping(entries, repeats, at);
    }

    private static String key(Node key, Position at) {
        if (key instanceof Node.Sequence || key instanceof Node.Mapping) {
            throw invalid("a key must be a single value")
                    .withHint("if this is a template such as {{ name }}, fill it in first")
                    .withPosition(at)
                    .refusal();
        }
        String text = key instanceof Node.Scalar scalar ? scalar.text() : "";
        // It looks like indentation, but YAML reads it as part of a key on an outer level.
        if (text.startsWith(NO_BREAK_SPACE)) {
            throw noBreakSpace("before this key", at).refusal();
        }
        return text;
    }

    private static Fault noBreakSpace(String where, Position at) {
        return invalid("invalid YAML: there is a no-break space (U+00A0) " + where)
                .withHint("replace it with a plain space")
                .withPosition(at);
    }

    private void grow(long values, long characters, int depth) {
        expansion.values += values;
        expansion.characters += characters;
        deepest = Math.max(deepest, depth);
        if (depth > Limits.NESTING) {
            throw overLimit("nesting is limited to " + Limits.NESTING + " levels");
        }
        if (expansion.values > MAX_EXPANDED_VALUES || expansion.characters > (long) MAX_EXPANDED_MEBIBYTES << 20) {
            throw overLimit("with its aliases expanded, a file is limited to " + MAX_EXPANDED_VALUES
                    + " keys and values and " + MAX_EXPANDED_MEBIBYTES + " MiB of text");
        }
    }

    private Fault syntaxFault(MarkedYAMLException e, String text) {
        Position at = e.getProblemMark() == null ? last : position(e.getProblemMark());
        String line = text.lines().skip(at.line() - 1L).findFirst().orElse("");
        if (line.substring(0, line.length() - line.stripLeading().length()).contains("\t")) {
            return invalid("invalid YAML: this line is indented with a tab")
                    .withHint("indent with spaces")
                    .withPosition(at);
        }
        if (line.startsWith("\t", at.column() - 1)) {
            return invalid("invalid YAML: there is a tab here")
                    .withHint("remove it, or use a space")
                    .withPosition(at);
        }
        // After a colon, one makes a plain value of the key, which runs on over blank lines to the next colon.
        int first = Math.max(1, Math.min(last.line(), at.line() - 1));
        List<String> near = text.lines().limit(at.line()).skip(first - 1L).toList();
        for (int index = 0; index < near.size(); index++) {
            if (near.get(index).contains(NO_BREAK_SPACE)) {
                return noBreakSpace("on line " + (first + index), at);
            }
        }
        String context = e.getContext() == null || e.getContextMark() == null
                ? ""
                : " (" + e.getContext() + " that starts on line "
                        + position(e.getContextMark()).line() + ")";
        return invalid("invalid YAML: " + e.getProblem() + context)
                .withHint("check the indentation, quotes and colons here and on the line before")
                .withPosition(at);
    }

    private static Fault invalid(String message) {
        return Fault.of(ErrorCode.INVALID_REQUEST, message);
    }

    private Refusal overLimit(String message) {
        return refusal(Fault.of(ErrorCode.LIMIT_EXCEEDED, message));
    }

    private Refusal refusal(Fault fault) {
        return fault.withPosition(last).refusal();
    }

    private Position position(Mark mark) {
        return new Position(file, mark.getLine() + 1, mark.getColumn() + 1);
    }
}
