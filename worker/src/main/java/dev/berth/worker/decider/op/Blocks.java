package dev.berth.worker.decider.op;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Model;
import dev.berth.worker.decider.run.OpenRun;
import java.util.Map;
import java.util.TreeMap;

final class Blocks {
    private Blocks() {}

    static void block(OpenRun run, Op.Block op) {
        Model model = run.inventory().model();
        Map<BlockLevel, String> blocks = new TreeMap<>(model.blocks());
        blocks.put(op.level(), requireNonNullElse(op.message(), ""));
        run.inventory().setModel(model.withBlocks(blocks));
        Ops.say(run, "block", "blocked", op.level().toString());
    }

    static void unblock(OpenRun run, Op.Unblock op) {
        Model model = run.inventory().model();
        BlockLevel level = op.level();
        Map<BlockLevel, String> left = Maps.filterKeys(model.blocks(), each -> level != null && each != level);
        run.inventory().setModel(model.withBlocks(left));
        Ops.say(run, "unblock", "unblocked", level == null ? "everything" : level.toString());
        left.keySet()
                .forEach(
                        each -> run.outline(outline -> outline.noting("the block of level " + each + " still stands")));
    }
}
