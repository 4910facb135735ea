package dev.berth.schemas.placement;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Names;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One unit of an application: {@code web/0}. */
public record UnitName(String application, long number) {
    private static final Pattern GRAMMAR = Pattern.compile("([^/]+)/(0|[1-9][0-9]{0,17})");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static UnitName parse(String text) {
        return find(text)
                .orElseThrow(() -> new Refusal(
                        ErrorCode.UNIT_NOT_FOUND, "invalid unit name \"" + text + "\": write it like web/0"));
    }

    public static Optional<UnitName> find(String text) {
        Matcher parts = GRAMMAR.matcher(text);
        return parts.matches() && Names.APPLICATION.allows(parts.group(1))
                ? Optional.of(new UnitName(parts.group(1), Long.parseLong(parts.group(2))))
                : Optional.empty();
    }

    @JsonValue
    @Override
    public String toString() {
        return application + "/" + number;
    }
}
