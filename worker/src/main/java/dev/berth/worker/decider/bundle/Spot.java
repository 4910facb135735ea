package dev.berth.worker.decider.bundle;

/** The machine that a unit goes on, or that its container goes beside or in. */
public sealed interface Spot {
    /** No directive: the default policy decides. */
    record Unplaced() implements Spot {}

    record NewMachine() implements Spot {}

    /** The machine with this key under {@code machines}. */
    record Declared(String key) implements Spot {}

    /** The machine of another application's unit. Ordinals count an application's units from 0. */
    record WithUnit(String application, int ordinal) implements Spot {}
}
