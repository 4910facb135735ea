package dev.berth.schemas.placement;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code [user@]host[:port]}, with an IPv6 host in brackets. Host names are kept in lower case. */
public record SshAddress(@Nullable String user, String host, int port) {
    public static final int DEFAULT_PORT = 22;
    private static final Pattern GRAMMAR = Pattern.compile("(?:([A-Za-z0-9_][A-Za-z0-9._-]{0,63})@)?"
            + "(?:([A-Za-z0-9][A-Za-z0-9._-]{0,252})|\\[(?=[^\\]]*:)([0-9A-Fa-f:.]{2,45})\\])"
            + "(?::([1-9][0-9]{0,4}))?");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static SshAddress parse(String text) {
        Matcher parts = GRAMMAR.matcher(text);
        if (parts.matches()) {
            String host = requireNonNullElse(parts.group(2), parts.group(3));
            int port = parts.group(4) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(4));
            if (port <= 65_535) {
                return new SshAddress(parts.group(1), host.toLowerCase(Locale.ROOT), port);
            }
        }
        throw new Refusal(
                ErrorCode.INVALID_PLACEMENT, "invalid ssh address \"" + text + "\": write ssh:[user@]host[:port]");
    }

    /** The host and port, which name one machine whoever logs in. */
    public String endpoint() {
        return (host.contains(":") ? "[" + host + "]" : host) + (port == DEFAULT_PORT ? "" : ":" + port);
    }

    @JsonValue
    @Override
    public String toString() {
        return user == null ? endpoint() : user + "@" + endpoint();
    }
}
