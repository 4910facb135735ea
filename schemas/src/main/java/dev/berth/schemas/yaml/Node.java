package dev.berth.schemas.yaml;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Position;
import dev.berth.schemas.error.Refusal;
import java.util.List;
import java.util.Map;

/** A YAML value with its place. Scalars keep their text, so {@code 22.10} is not a number. Aliases share one node. */
public sealed interface Node {
    Position at();

    /** No value: nothing, {@code ~} or {@code null}. */
    record Empty(Position at) implements Node {}

    record Scalar(String text, Position at) implements Node {}

    /** A scalar under a tag that would change its meaning, such as {@code !include}. */
    record Tagged(String tag, Position at) implements Node {}

    record Sequence(List<Node> items, Position at) implements Node {}

    /**
     * A map with its merge keys resolved.
     *
     * @param repeats entries whose key was written before. They matter only in what Berth acts on.
     */
    record Mapping(Map<String, Entry> entries, List<Entry> repeats, Position at) implements Node {}

    /** A key, its place and its value. */
    record Entry(String key, Position at, Node value) {}

    default String text() {
        if (this instanceof Scalar scalar) {
            return scalar.text();
        }
        throw expected("a single value");
    }

    default Mapping mapping() {
        if (this instanceof Mapping mapping) {
            return mapping;
        }
        if (this instanceof Empty) {
            return new Mapping(Map.of(), List.of(), at());
        }
        throw expected("a map of keys and values");
    }

    /** The items of a list. A single value is a list of one. */
    default List<Node> list() {
        return this instanceof Sequence sequence ? sequence.items() : List.of(this);
    }

    private Refusal expected(String what) {
        Fault fault = Fault.of(ErrorCode.INVALID_REQUEST, "expected " + what + ", but found " + kind());
        return (this instanceof Scalar
                        ? fault.withHint("check the indentation, and that each key has a colon and a space after it")
                        : fault)
                .refusal();
    }

    private String kind() {
        if (this instanceof Scalar scalar) {
            return "\"" + scalar.text().replaceFirst("(?s)^(.{60}).+", "$1…") + "\"";
        }
        if (this instanceof Tagged tagged) {
            return "the tag " + tagged.tag() + ", which Berth does not read";
        }
        if (this instanceof Empty) {
            return "nothing";
        }
        return this instanceof Sequence ? "a list" : "a map";
    }
}
