package dev.berth.schemas.placement;

/** One disk of a machine, with its size in MiB. An empty pool or a size of 0 is left to the provider. */
public record Volume(String pool, long size) {}
