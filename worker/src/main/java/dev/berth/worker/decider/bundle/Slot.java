package dev.berth.worker.decider.bundle;

import dev.berth.schemas.error.Position;
import dev.berth.schemas.placement.ContainerType;
import org.jspecify.annotations.Nullable;

/**
 * Where one unit goes.
 *
 * @param container if not null, the unit gets a new container of this type on the spot's top-level host
 * @param at the entry of {@code to} that says so, or else the application
 */
public record Slot(
        String application, int ordinal, @Nullable ContainerType container, Spot spot, Position at) {}
