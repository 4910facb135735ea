package dev.berth.worker.decider.work;

import java.time.Duration;

/** Thrown by an op that cannot be checked yet. Its request waits in the line, and is checked again from the start. */
public final class Deferral extends RuntimeException {
    /** While this line has anyone in it, every later request of the model joins it, so that order is kept. */
    public static final String ADMISSION = "admission";

    private static final long serialVersionUID = 1;

    private final String line;
    private final Duration retryIn;

    public Deferral(String line, Duration retryIn) {
        super(null, null, false, false);
        this.line = line;
        this.retryIn = retryIn;
    }

    public String line() {
        return line;
    }

    public Duration retryIn() {
        return retryIn;
    }
}
