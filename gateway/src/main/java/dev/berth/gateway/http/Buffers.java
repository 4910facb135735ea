package dev.berth.gateway.http;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import java.time.Duration;

/** Bounds the bytes that are held for callers: bodies on their way in, and answers that have not been read yet. */
final class Buffers {
    private final long maxBytes;
    private final Duration readPatience;

    private long held;
    private int streams;

    Buffers(long maxBytes, Duration readPatience) {
        this.maxBytes = maxBytes;
        this.readPatience = readPatience;
    }

    /** How long an answer may stay unread. */
    Duration readPatience() {
        return readPatience;
    }

    boolean isFull() {
        return held >= maxBytes;
    }

    void checkRoom() {
        if (isFull()) {
            throw new Refusal(
                    ErrorCode.OVERLOADED, "this gateway is at its bound on unfinished bodies and unread answers");
        }
    }

    /** Counts a stream of requests until its reply has ended. */
    void admitStream(Reply reply) {
        checkRoom();
        if (streams >= Bounds.STREAMS) {
            throw new Refusal(
                    ErrorCode.OVERLOADED, "this gateway is at its bound of " + Bounds.STREAMS + " streams of requests");
        }
        streams++;
        reply.onEnd(() -> streams--);
    }

    void hold(long bytes) {
        held += bytes;
    }

    void release(long bytes) {
        held -= bytes;
    }
}
