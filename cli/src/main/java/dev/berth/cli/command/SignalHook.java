package dev.berth.cli.command;

import java.util.concurrent.locks.LockSupport;

/** Runs an action if the process is told to stop while this is open. */
final class SignalHook implements AutoCloseable {
    private final Thread thread;

    SignalHook(Runnable action) {
        thread = new Thread(action, "berth-stop");
        Runtime.getRuntime().addShutdownHook(thread);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(thread);
        } catch (IllegalStateException stopping) {
            // The action is running, and the process ends with it. Whatever this thread would report is noise.
            while (true) {
                LockSupport.park();
            }
        }
    }
}
