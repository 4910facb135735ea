package dev.berth.gateway.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.text.Durations;
import dev.berth.schemas.text.Spelling;
import io.vertx.core.MultiMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A call's query parameters. One that the route does not take is refused, so a typo never widens a filter. */
final class Query {
    static final Duration MAX_WAIT = Duration.ofMinutes(10);

    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;

    private final MultiMap parameters;

    Query(MultiMap parameters, Set<String> known) {
        this.parameters = parameters;
        for (String name : parameters.names()) {
            if (!known.contains(name)) {
                Fault fault = Fault.of(ErrorCode.INVALID_REQUEST, "unknown parameter \"" + name + "\"")
                        .withField(name);
                throw Spelling.nearest(name, known)
                        .map(nearest -> fault.withHint("did you mean " + nearest + "?"))
                        .orElse(fault)
                        .refusal();
            }
        }
    }

    @Nullable
    String text(String name) {
        List<String> values = parameters.getAll(name);
        if (values.size() > 1) {
            throw Refusal.invalid(name, name + " is given more than once");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    /** Zero if there is none. A longer one than {@link #MAX_WAIT} ends then, as any wait does that runs out. */
    Duration waitTime() {
        String text = text("wait");
        Duration wait =
                text == null || text.equals("0") ? Duration.ZERO : Refusal.inField("wait", () -> Durations.parse(text));
        return wait.compareTo(MAX_WAIT) > 0 ? MAX_WAIT : wait;
    }

    int limit() {
        Long limit = number("limit", 1, MAX_LIMIT);
        return limit == null ? DEFAULT_LIMIT : limit.intValue();
    }

    @Nullable
    Long number(String name, long least, long most) {
        String text = text(name);
        if (text == null) {
            return null;
        }
        Long number = Longs.tryParse(text);
        if (number == null || number < least || number > most) {
            throw Refusal.invalid(name, name + " must be a number from " + least + " to " + most);
        }
        return number;
    }

    <E extends Enum<E>> @Nullable E state(E[] states) {
        return choice("state", states);
    }

    <E extends Enum<E>> @Nullable E choice(String name, E[] choices) {
        String text = text(name);
        return text == null
                ? null
                : Spelling.find(choices, text)
                        .orElseThrow(() -> Refusal.invalid(name, name + " must be one of " + Spelling.list(choices)));
    }

    boolean flag(String name) {
        String text = requireNonNullElse(text(name), "false");
        if (!text.equals("true") && !text.equals("false")) {
            throw Refusal.invalid(name, name + " must be true or false");
        }
        return text.equals("true");
    }

    @Nullable
    MachineId machine(String name) {
        String text = text(name);
        return text == null ? null : Refusal.inField(name, () -> MachineId.parse(text));
    }

    /** The values of a filter that may be repeated. */
    List<String> all(String name) {
        List<String> values = parameters.getAll(name);
        if (values.size() > Limits.LABELS) {
            throw Refusal.invalid(name, name + " is given more than " + Limits.LABELS + " times");
        }
        return values;
    }

    List<Map.Entry<String, String>> labels() {
        return all("label").stream().map(Query::label).toList();
    }

    private static Map.Entry<String, String> label(String text) {
        int equals = text.indexOf('=');
        if (equals <= 0) {
            throw Refusal.invalid("label", "write a label as KEY=VALUE, not \"" + text + "\"");
        }
        return Map.entry(text.substring(0, equals), text.substring(equals + 1));
    }
}
