package dev.berth.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Cuts a body into lines as it arrives. A line past the limit is counted but not kept. */
final class Lines {
    interface Listener {
        /** Lines are numbered from 1. The text is only the start of a line that is longer than the limit. */
        void line(long number, long length, byte[] text);
    }

    private final int limit;
    private final Listener listener;
    private ByteArrayOutputStream line = new ByteArrayOutputStream();
    private long length;
    private long number;

    Lines(int limit, Listener listener) {
        this.limit = limit;
        this.listener = listener;
    }

    /** How many bytes of an unfinished line it holds. */
    int held() {
        return line.size();
    }

    void accept(byte[] chunk) {
        int start = 0;
        for (int at = 0; at < chunk.length; at++) {
            if (chunk[at] == '\n') {
                append(chunk, start, at);
                endLine();
                start = at + 1;
            }
        }
        append(chunk, start, chunk.length);
    }

    /** Ends the current line, as the end of the body does too. Blank lines are passed over. */
    void endLine() {
        byte[] text = line.toByteArray();
        long whole = length;
        line = new ByteArrayOutputStream();
        length = 0;
        number++;
        if (whole > limit || !isBlank(text)) {
            listener.line(number, whole, text);
        }
    }

    private void append(byte[] chunk, int start, int end) {
        length += end - start;
        if (length <= limit) {
            line.write(chunk, start, end - start);
        }
    }

    private static boolean isBlank(byte[] text) {
        return text.length == 0
                || (text[0] != '{'
                        && new String(text, UTF_8).replace("\uFEFF", "").isBlank());
    }
}
