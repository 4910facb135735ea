package dev.berth.gateway.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.schemas.topic.RequestHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** W3C trace context, as it passes between HTTP and Kafka headers. */
public final class Trace {
    private static final Pattern PARENT = Pattern.compile("[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}");
    private static final Pattern STATE = Pattern.compile("[ -~]{1,512}");

    private Trace() {}

    /** The context in some headers. One that is malformed is dropped, as the specification asks. */
    public static Map<String, String> read(Function<String, @Nullable String> headers) {
        String parent = headers.apply(RequestHeaders.TRACE_PARENT);
        if (parent == null || !PARENT.matcher(parent).matches()) {
            return Map.of();
        }
        String state = headers.apply(RequestHeaders.TRACE_STATE);
        return state == null || !STATE.matcher(state).matches()
                ? Map.of(RequestHeaders.TRACE_PARENT, parent)
                : Map.of(RequestHeaders.TRACE_PARENT, parent, RequestHeaders.TRACE_STATE, state);
    }

    public static List<Header> headers(Map<String, String> trace) {
        List<Header> headers = new ArrayList<>();
        trace.forEach((name, value) -> headers.add(new RecordHeader(name, value.getBytes(UTF_8))));
        return headers;
    }
}
