package dev.berth.worker.provider.transport;

import dev.berth.worker.action.Host;
import java.io.IOException;

/** The machine that a container is reached through is in no state to answer. */
public final class HostTrouble extends IOException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        GONE,
        STOPPED,
        NO_RUNTIME,
        RUNTIME_DOWN
    }

    private final Kind kind;

    public HostTrouble(Kind kind, Host host, String predicate) {
        super(host.machine().describe() + " " + predicate);
        this.kind = kind;
    }

    public static HostTrouble gone(Host host) {
        return new HostTrouble(Kind.GONE, host, "no longer has an instance");
    }

    public static HostTrouble stopped(Host host) {
        return new HostTrouble(Kind.STOPPED, host, "is not running");
    }

    public Kind kind() {
        return kind;
    }
}
