package dev.berth.worker.provider.transport;

import java.io.IOException;

/** Runs scripts on one machine. */
public interface Shell {
    /**
     * Starts a script in {@code sh}, and returns its standard input and output. The script is Berth's own text;
     * whatever came from a request goes in the arguments, which reach it as {@code $1} and so on, never as code.
     */
    Conduit start(String script, String... arguments) throws IOException;

    /** Runs a script to its first verdict. */
    default String ask(String script, String... arguments) throws IOException {
        try (Conduit output = start(script, arguments)) {
            return Verdict.read(output);
        }
    }
}
