package dev.berth.worker.decider.op;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.request.Limits;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.Nothing;
import dev.berth.worker.decider.work.Removals;
import dev.berth.worker.decider.work.RemoveMachine.Option;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

final class RemoveMachines {
    private RemoveMachines() {}

    static void compile(OpenRun run, Op.RemoveMachines op) {
        Set<Option> options = EnumSet.noneOf(Option.class);
        if (op.force()) {
            options.add(Option.FORCE);
        }
        if (op.keepInstance()) {
            options.add(Option.KEEP_INSTANCE);
        }
        run.outline(outline -> outline.doing(Tasks.REMOVE_MACHINES));
        new Removals(run).removeAll(op.machines().isEmpty() ? selected(run, op) : listed(run, op.machines()), options);
    }

    /** The ids that can be read. Each of the others fails as an item. */
    static List<MachineId> listed(OpenRun run, List<String> texts) {
        List<MachineId> ids = new ArrayList<>();
        for (String text : texts) {
            try {
                Spellings.notice(run, text);
                ids.add(MachineId.parse(text));
            } catch (Refusal refusal) {
                run.refuse(new Nothing(), Subject.NOTHING, refusal.fault().withField("machines"));
            }
        }
        return ids;
    }

    private static List<MachineId> selected(OpenRun run, Op.RemoveMachines op) {
        List<MachineId> ids = run.inventory()
                .blueprints()
                .select(op.labels(), op.request())
                .limit(Limits.ITEMS + 1)
                .toList();
        if (ids.size() > Limits.ITEMS) {
            throw Fault.of(
                            ErrorCode.LIMIT_EXCEEDED,
                            "a request is limited to " + Limits.ITEMS + " items, and the selector matches more")
                    .withHint("narrow it, or remove the machines request by request")
                    .refusal();
        }
        if (ids.isEmpty()) {
            run.outline(outline -> outline.saying("no machine matches"));
        }
        return ids;
    }
}
