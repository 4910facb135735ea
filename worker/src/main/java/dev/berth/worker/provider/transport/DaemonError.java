package dev.berth.worker.provider.transport;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.util.Set;
import java.util.regex.Pattern;

/** What LXD or Docker said when it turned a call down. Their status codes alone do not tell a passing cause from a lasting one. */
public final class DaemonError {
    private static final Set<Integer> PASSING_STATUSES = Set.of(429, 502, 503, 504);
    private static final Pattern PASSING = Pattern.compile(
            "database is locked|deadline exceeded|context canceled|i/o timeout|handshake timeout|connection reset"
                    + "|unexpected eof|shutting down|toomanyrequests|service unavailable|bad gateway",
            Pattern.CASE_INSENSITIVE);
    // The daemon cannot reach an image server at all. Its own client gives up at once, and so does Berth.
    private static final Pattern CUT_OFF = Pattern.compile("dial (tcp|udp)|while waiting for connection");
    private static final Pattern FULL = Pattern.compile(
            "no space left|quota exceeded|reached maximum|cannot allocate memory|no available ipv4|no available ip ",
            Pattern.CASE_INSENSITIVE);

    private DaemonError() {}

    /** The refusal to throw. Its code says whether the call is tried again. */
    public static Refusal of(String daemon, int status, String message) {
        if (FULL.matcher(message).find()) {
            return new Refusal(ErrorCode.OUT_OF_CAPACITY, daemon + " is out of capacity: " + message);
        }
        boolean passing =
                PASSING_STATUSES.contains(status) || PASSING.matcher(message).find();
        return passing && !CUT_OFF.matcher(message).find()
                ? new Refusal(ErrorCode.PROVIDER_UNAVAILABLE, daemon + " failed: " + message)
                : new Refusal(ErrorCode.PROVIDER_REFUSED, daemon + " refused: " + message);
    }
}
