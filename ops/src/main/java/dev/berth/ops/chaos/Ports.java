package dev.berth.ops.chaos;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports for servers that restart. */
final class Ports {
    // Below those that outgoing connections get, one of which could take the port of a server that is down.
    private static final AtomicInteger NEXT =
            new AtomicInteger(10_000 + ThreadLocalRandom.current().nextInt(20_000));

    private Ports() {}

    static int next() {
        int port = NEXT.incrementAndGet();
        return isListening(port) ? next() : port;
    }

    static boolean isListening(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }
}
