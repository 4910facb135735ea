package dev.berth.schemas.result;

/** A record on the requests topic that names no request, as set aside on the unreadable topic. */
public record Unreadable(int format, String topic, int partition, long offset, String excerpt, String reason) {}
