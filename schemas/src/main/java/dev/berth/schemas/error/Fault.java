package dev.berth.schemas.error;

import org.jspecify.annotations.Nullable;

/** One thing that is wrong: its cause, where it lies and what to do about it. */
public record Fault(
        ErrorCode code,
        String message,
        @Nullable String hint,
        @Nullable String field,
        @Nullable Position at) {
    // Messages quote users' and providers' text, and travel in records of bounded size.
    private static final int MAX_TEXT_LENGTH = 1000;

    public Fault {
        message = shorten(message);
        hint = hint == null ? null : shorten(hint);
        field = field == null ? null : shorten(field);
    }

    public static Fault of(ErrorCode code, String message) {
        return new Fault(code, message, null, null, null);
    }

    public Fault withMessage(String message) {
        return new Fault(code, message, hint, field, at);
    }

    public Fault withHint(String hint) {
        return new Fault(code, message, hint, field, at);
    }

    public Fault withField(String field) {
        return new Fault(code, message, hint, field, at);
    }

    public Fault withPosition(Position at) {
        return new Fault(code, message, hint, field, at);
    }

    public Refusal refusal() {
        return new Refusal(this);
    }

    private static String shorten(String text) {
        return text.length() <= MAX_TEXT_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(MAX_TEXT_LENGTH - 1, -1)) + "…";
    }
}
