package dev.berth.worker.decider.inventory;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.state.Key;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A model's settings. {@code removedBy} is the run of a {@code destroy-model} that is under way. */
public record Model(
        ModelRef ref,
        boolean simulated,
        Base base,
        Constraints constraints,
        @Nullable Integer maxMachines,
        Map<BlockLevel, String> blocks,
        @Nullable Long removedBy) {
    public static Key<Model> key(String name) {
        return Key.of(Model.class, "model/" + name);
    }

    public Model withBlocks(Map<BlockLevel, String> blocks) {
        return new Model(ref, simulated, base, constraints, maxMachines, ImmutableSortedMap.copyOf(blocks), removedBy);
    }

    public Model removedBy(@Nullable Long run) {
        return new Model(ref, simulated, base, constraints, maxMachines, blocks, run);
    }

    public boolean removing() {
        return removedBy != null;
    }

    /** The widest block that forbids what this level does. */
    public Optional<BlockLevel> blocking(BlockLevel level) {
        return blocks.keySet().stream()
                .filter(block -> block.compareTo(level) >= 0)
                .max(Comparator.naturalOrder());
    }

    ModelView view() {
        return new ModelView(
                ref.name(),
                ref.uuid(),
                ref.provider(),
                simulated,
                base,
                constraints.plain(),
                maxMachines,
                blocks,
                removing());
    }
}
