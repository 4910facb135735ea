package dev.berth.schemas.request;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.time.Duration;

/** The bounds on one request and on one model's requests. */
public final class Limits {
    public static final int REQUEST_BYTES = 900 * 1024;
    public static final int ITEMS = 100_000;
    public static final int NESTING = 32;
    public static final int OPEN_REQUESTS_PER_MODEL = 50_000;
    public static final int LABELS = 64;
    public static final int LABEL_CHARACTERS = 4096;
    public static final int USER_DATA_CHARACTERS = 128 * 1024;
    public static final int BLOCK_MESSAGE_CHARACTERS = 1000;
    public static final int VOLUMES_PER_MACHINE = 64;
    public static final int UNITS_PER_MACHINE = 256;
    public static final int SOURCE_CHARACTERS = 512;
    public static final int CONTAINER_DEPTH = 4;
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(30);
    public static final Duration MAX_TIMEOUT = Duration.ofDays(7);
    public static final Duration MAX_TTL = Duration.ofDays(365);
    public static final Duration ID_MEMORY = Duration.ofDays(30);

    private Limits() {}

    public static void checkItems(String field, long items) {
        if (items > ITEMS) {
            throw Fault.of(ErrorCode.LIMIT_EXCEEDED, "a request is limited to " + ITEMS + " items; this has " + items)
                    .withField(field)
                    .withHint("split it into several requests")
                    .refusal();
        }
    }
}
