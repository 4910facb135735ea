package dev.berth.worker.action;

/** A model as its provider sees it. The UUID tells it from an earlier model of the same name. */
public record ModelRef(String name, String uuid, String provider) {}
