package dev.berth.schemas.summary;

public record Counts(int total, int succeeded, int failed, int pending) {}
