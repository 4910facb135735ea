package dev.berth.gateway.http;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;

/** Bounds the bytes that are held for callers: bodies on their way in, and answers that have not been read yet. */
final class Buffers {
    private static final long MAX_BYTES = 96L << 20;

    private long held;

    boolean isFull() {
        return held >= MAX_BYTES;
    }

    void checkRoom() {
        if (isFull()) {
            throw new Refusal(
                    ErrorCode.OVERLOADED, "this gateway is at its bound on unfinished bodies and unread answers");
        }
    }

    void hold(long bytes) {
        held += bytes;
    }

    void release(long bytes) {
        held -= bytes;
    }
}
