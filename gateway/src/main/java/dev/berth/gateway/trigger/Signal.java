package dev.berth.gateway.trigger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.gateway.TriggerSettings;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.Op;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one alert or event asks for.
 *
 * @param units a target, or null for a step
 */
record Signal(boolean out, @Nullable Integer units) {
    /** Of signals that come together the strongest is followed, since too many units is the lesser harm. */
    static final Comparator<Signal> STRENGTH =
            Comparator.comparingInt(Signal::rank).thenComparing(Signal::out);

    static Signal read(Function<String, @Nullable String> fields) {
        String direction = requireNonNullElse(fields.apply("direction"), "out");
        if (!direction.equals("out") && !direction.equals("in")) {
            throw Refusal.invalid("direction", "direction must be out or in, not \"" + direction + "\"");
        }
        String units = fields.apply("units");
        if (units != null && !units.matches("[0-9]{1,9}")) {
            throw Refusal.invalid("units", "units must be a whole number, not \"" + units + "\"");
        }
        return new Signal(direction.equals("out"), units == null ? null : Integer.valueOf(units));
    }

    /** A field of an object, as text. */
    static @Nullable String field(JsonNode object, String name) {
        JsonNode value = object.path(name);
        if (value.isMissingNode() || value.isNull()) {
            return null;
        }
        return value.isTextual() ? value.asText() : value.toString();
    }

    Op.Scale scale(TriggerSettings trigger) {
        Integer delta = units != null ? null : Integer.valueOf(out ? trigger.step() : -trigger.stepIn());
        return new Op.Scale(trigger.application(), units, delta, trigger.min(), trigger.max(), cooldown(trigger));
    }

    Duration cooldown(TriggerSettings trigger) {
        return out ? trigger.cooldown() : trigger.cooldownIn();
    }

    private int rank() {
        return requireNonNullElse(units, -1);
    }
}
