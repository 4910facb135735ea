package dev.berth.worker.provider.transport;

import java.io.IOException;

/** Opens connections to one daemon. */
public interface Dialer {
    Conduit dial() throws IOException;
}
