package dev.berth.worker.decider.bundle;

import dev.berth.schemas.placement.ContainerType;
import org.jspecify.annotations.Nullable;

/** The machine that a unit goes on, or that its container goes beside or in. */
public sealed interface Spot {
    /** As {@code to} spells it, with that container type. */
    default String text(@Nullable ContainerType container) {
        String prefix = container == null ? "" : container + ":";
        if (this instanceof Declared machine) {
            return prefix + machine.key();
        }
        if (this instanceof WithUnit unit) {
            return prefix + unit.application() + "/" + unit.ordinal();
        }
        return this instanceof NewMachine ? prefix + Directive.NEW : "";
    }

    /** No directive: the default policy decides. */
    record Unplaced() implements Spot {}

    record NewMachine() implements Spot {}

    /** The machine with this key under {@code machines}. */
    record Declared(String key) implements Spot {}

    /** The machine of another application's unit. Ordinals count an application's units from 0. */
    record WithUnit(String application, int ordinal) implements Spot {}
}
