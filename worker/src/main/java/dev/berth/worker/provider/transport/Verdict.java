package dev.berth.worker.provider.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;

/** The line by which a script reports: {@code berth: TEXT}. Whatever a login prints before it is passed over. */
public final class Verdict {
    private static final String PREFIX = "berth: ";
    private static final int MAX_BYTES = 64 * 1024;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Verdict() {}

    /** Reads no further than the line's end, so what follows is left for the caller. */
    public static String read(Conduit output) throws IOException {
        output.closeIn(PATIENCE);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int count = 0, next; count < MAX_BYTES && (next = output.in().read()) >= 0; count++) {
            if (next != '\n') {
                line.write(next);
                continue;
            }
            String text = line.toString(UTF_8);
            int prefix = text.indexOf(PREFIX);
            if (prefix >= 0) {
                output.keepOpen();
                return text.substring(prefix + PREFIX.length());
            }
            line.reset();
        }
        throw new EOFException("the host's sh gave no answer");
    }
}
