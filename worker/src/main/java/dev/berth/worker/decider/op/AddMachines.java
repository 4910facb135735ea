package dev.berth.worker.decider.op;

import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.MachineParams;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.summary.Item;
import dev.berth.worker.action.Instance;
import dev.berth.worker.decider.inventory.Provenance;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.RunReport;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.MachineChecker;
import dev.berth.worker.decider.work.NeverPlaced;
import dev.berth.worker.decider.work.Placer;
import dev.berth.worker.decider.work.Rejection;
import dev.berth.worker.decider.work.UndoIfFailed;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Items are checked in order, so one may name a machine that an earlier one makes. A bad one stops no other. */
final class AddMachines {
    private final OpenRun run;
    private final MachineChecker checker;
    private final Placer placer;
    private final Provenance provenance;
    private final List<MachineParams> refused = new ArrayList<>();

    private AddMachines(OpenRun run, Provenance provenance) {
        this.run = run;
        this.checker = new MachineChecker(run);
        this.placer = new Placer(run);
        this.provenance = provenance;
    }

    static void compile(OpenRun run, Op.AddMachines op) {
        if (op.ttl() != null && op.machines().stream().anyMatch(MachineParams::protect)) {
            throw Fault.of(ErrorCode.INVALID_REQUEST, "ttl cannot go with protect: a lease must be able to end")
                    .withField("ttl")
                    .refusal();
        }
        run.outline(outline -> (op.atomic() ? outline.allOrNone() : outline).doing(Tasks.CREATE_MACHINES));
        AddMachines adder = new AddMachines(run, Leasing.provenance(run, op.ttl()));
        for (int entry = 0; entry < op.machines().size(); entry++) {
            adder.add(op.machines().get(entry), "machines[" + entry + "]");
        }
        if (op.atomic()) {
            if (!adder.refused.isEmpty()) {
                throw new Rejection(
                        List.of(),
                        run.report().allItems().stream()
                                .map(AddMachines::withoutMachine)
                                .toList());
            }
            run.add(new UndoIfFailed(), null);
            run.leaveForRetry(op);
        } else if (!adder.refused.isEmpty()) {
            run.leaveForRetry(new Op.AddMachines(adder.refused, false, op.ttl()));
        }
    }

    private void add(MachineParams params, String field) {
        int made = 0;
        try {
            Stream.of(params.placement(), params.containerType(), params.parent(), params.constraints())
                    .forEach(text -> Spellings.notice(run, text));
            MachineEntry entry =
                    MachineEntry.read(params, run.inventory().model().base(), provenance);
            Instance existing = entry.existing();
            if (existing != null) {
                placer.record(entry.blueprint(), existing);
                return;
            }
            MachineChecker.Checked checked = checker.check(entry.blueprint(), entry.placement());
            for (; made < params.copies(); made++) {
                placer.make(checked, Subject::of);
            }
        } catch (Refusal refusal) {
            String part = refusal.fault().field();
            Fault fault = refusal.fault().withField(part == null ? field : field + "." + part);
            for (int copy = made; copy < params.copies(); copy++) {
                run.refuse(new NeverPlaced(), Subject.NOTHING, fault);
            }
            refused.add(params.withCount(params.copies() - made));
        }
    }

    /** A rejected request used no id, so its items must not show any. */
    private static Item withoutMachine(Item item) {
        return Item.failed(item.index(), requireNonNullElse(item.error(), RunReport.aborted()));
    }
}
