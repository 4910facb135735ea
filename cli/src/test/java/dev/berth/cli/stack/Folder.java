package dev.berth.cli.stack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a user keeps bundles. */
record Folder(Path path) {
    Path write(String name, String text) {
        try {
            return Files.writeString(path.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The file of the stack {@code shop}. */
    Path shop(String text) {
        return write("shop.yaml", text);
    }
}
