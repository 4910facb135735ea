package dev.berth.cli.client;

/** No gateway gave an answer, though the call was tried again. */
public final class UnreachableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean everConnected;

    UnreachableException(String message, boolean everConnected, Throwable cause) {
        super(message, cause);
        this.everConnected = everConnected;
    }

    /** If not, nothing was sent. If so, a request may have been accepted: send it again under the same id. */
    public boolean everConnected() {
        return everConnected;
    }
}
