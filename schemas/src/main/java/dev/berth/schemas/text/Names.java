package dev.berth.schemas.text;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What models, requests, applications and managers may be called. Names appear in keys, paths and labels. */
public enum Names {
    MODEL("model name", "[a-z0-9][a-z0-9-]{0,62}", "up to 63 lower-case letters, digits and dashes"),
    REQUEST("request id", "[A-Za-z0-9][A-Za-z0-9._:@+=-]{0,199}", "up to 200 letters, digits and . _ : @ + = -"),
    MANAGER("manager name", "[A-Za-z0-9][A-Za-z0-9._:@/ -]{0,127}", "up to 128 letters, digits and . _ : @ / -"),
    STACK("stack name", "[A-Za-z0-9][A-Za-z0-9._+-]{0,99}", "up to 100 letters, digits and . _ + -"),
    APPLICATION(
            "application name",
            "[a-z][a-z0-9-]{0,62}",
            "a lower-case letter, then up to 62 lower-case letters, digits and dashes");

    private final String noun;
    private final Pattern pattern;
    private final String rule;

    Names(String noun, String pattern, String rule) {
        this.noun = noun;
        this.pattern = Pattern.compile(pattern);
        this.rule = rule;
    }

    public boolean allows(String name) {
        return pattern.matcher(name).matches();
    }

    /** Returns the name, or refuses it as the value of the field. */
    public String check(String field, @Nullable String name) {
        if (name == null) {
            throw Fault.of(ErrorCode.INVALID_REQUEST, field + " is required")
                    .withField(field)
                    .refusal();
        }
        if (!allows(name)) {
            throw Fault.of(ErrorCode.INVALID_REQUEST, "invalid " + noun + " \"" + name + "\": use " + rule)
                    .withField(field)
                    .refusal();
        }
        return name;
    }
}
