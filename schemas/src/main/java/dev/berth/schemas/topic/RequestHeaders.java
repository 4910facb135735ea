package dev.berth.schemas.topic;

/** Headers that a record on the requests topic may carry, each as UTF-8 text. */
public final class RequestHeaders {
    /** Names one submission, so that its sender can tell its own answer from another's under the same id. */
    public static final String NONCE = "berth-nonce";

    /** Who sent it: the token's name. It is also the default manager. */
    public static final String SENDER = "berth-sender";

    /** W3C trace context, which is passed on to the summary. */
    public static final String TRACE_PARENT = "traceparent";

    public static final String TRACE_STATE = "tracestate";

    private RequestHeaders() {}
}
