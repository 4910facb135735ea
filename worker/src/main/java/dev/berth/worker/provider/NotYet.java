package dev.berth.worker.provider;

import dev.berth.worker.action.Answer;
import java.io.IOException;
import java.time.Duration;

/** The back end is still at work. It ends a call with the answer "in progress". */
public final class NotYet extends IOException {
    private static final long serialVersionUID = 1;
    private static final Duration SOON = Duration.ofMillis(500);

    private final Duration askAgainIn;
    private final String waitingFor;

    /** {@code waitingFor} completes "still waiting for". */
    public NotYet(String waitingFor, Duration askAgainIn) {
        super("still waiting for " + waitingFor);
        this.waitingFor = waitingFor;
        this.askAgainIn = askAgainIn;
    }

    public NotYet(String waitingFor) {
        this(waitingFor, SOON);
    }

    public Answer answer() {
        return new Answer.InProgress(askAgainIn, waitingFor);
    }
}
