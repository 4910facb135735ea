package dev.berth.schemas.inventory;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.request.BlockLevel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A named set of machines on one provider.
 *
 * @param blocks each block's message, by level
 * @param removing whether a {@code destroy-model} is under way
 */
public record ModelView(
        String name,
        String uuid,
        String provider,
        boolean simulated,
        Base base,
        Map<String, Object> constraints,
        @Nullable Integer maxMachines,
        Map<BlockLevel, String> blocks,
        boolean removing) {}
