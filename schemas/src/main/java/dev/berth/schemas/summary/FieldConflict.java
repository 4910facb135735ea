package dev.berth.schemas.summary;

/** A field that an apply would change, and another manager who owns it. */
public record FieldConflict(String manager, String field) {}
