package dev.berth.schemas.error;

/** A place in a file. Lines and columns start at 1. */
public record Position(String file, int line, int column) {
    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
