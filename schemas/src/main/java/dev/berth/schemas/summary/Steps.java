package dev.berth.schemas.summary;

/** How many of a stack's resources take each kind of step. */
public record Steps(int create, int update, int replace, int delete, int same) {}
