package dev.berth.worker.decider.op;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.bundle.Settings;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.ownership.OwnedFields;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.NeverPlaced;
import dev.berth.worker.decider.work.SpecLimits;
import dev.berth.worker.decider.work.UnitPlacer;
import dev.berth.worker.provider.SpecDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

final class AddUnits {
    private AddUnits() {}

    static void compile(OpenRun run, Op.AddUnits op) {
        checkPlacements(op);
        Application application = application(run, op);
        if (op.ttl() != null && application.protect()) {
            throw Refusal.invalid("ttl", "ttl cannot go with a protected application: a lease must be able to end");
        }
        run.outline(outline -> outline.doing(Tasks.ADD_UNITS));
        UnitPlacer placer = new UnitPlacer(run, application, application.template(), Leasing.provenance(run, op.ttl()));
        List<String> refusedTo = new ArrayList<>();
        int refused = 0;
        for (int unit = 0; unit < op.copies(); unit++) {
            boolean placed = unit < op.to().size();
            String to = placed ? op.to().get(unit) : "";
            try {
                Spellings.notice(run, to);
                placer.place(Placement.parse(to));
            } catch (Refusal refusal) {
                Fault cause = refusal.fault();
                Fault fault = cause.withMessage("cannot place a unit of " + op.application() + ": " + cause.message());
                run.refuse(
                        new NeverPlaced(),
                        Subject.NOTHING,
                        placed && cause.field() == null ? fault.withField("to[" + unit + "]") : fault);
                refused++;
                if (placed) {
                    refusedTo.add(to);
                }
            }
        }
        if (refused > 0) {
            run.leaveForRetry(leftover(op, refused, refusedTo));
        }
    }

    private static Op leftover(Op.AddUnits op, int count, List<String> to) {
        // A second, empty entry keeps a single one from being read as ambiguous.
        List<String> entries = to.size() == 1 && count > 1 ? List.of(to.get(0), "") : to;
        return new Op.AddUnits(
                op.application(),
                count,
                entries,
                op.base(),
                op.constraints(),
                op.networks(),
                op.image(),
                op.userData(),
                op.ttl());
    }

    private static void checkPlacements(Op.AddUnits op) {
        if (op.to().size() > op.copies()) {
            throw Refusal.invalid(
                    "to", "there are " + op.to().size() + " placements for " + Spelling.count(op.copies(), "unit"));
        }
        if (op.to().size() == 1 && op.copies() > 1) {
            String to = op.to().get(0);
            Placement placement = Refusal.inField("to", () -> Placement.parse(to));
            if (placement instanceof Placement.OnMachine
                    || (placement instanceof Placement.InContainer container && container.parent() != null)) {
                throw Fault.of(ErrorCode.INVALID_PLACEMENT, "\"" + to + "\" for " + op.copies() + " units is ambiguous")
                        .withField("to")
                        .withHint("to put each there, repeat it: " + to + "," + to)
                        .refusal();
            }
        }
    }

    private static Application application(OpenRun run, Op.AddUnits op) {
        Application existing = run.inventory().applications().find(op.application());
        MachineSpec current =
                existing == null ? MachineSpec.of(run.inventory().model().base()) : existing.template();
        MachineSpec.Builder given = current.toBuilder();
        Optional.ofNullable(op.base()).ifPresent(base -> given.base(Refusal.inField("base", () -> Base.parse(base))));
        Optional.ofNullable(op.constraints())
                .ifPresent(text -> given.constraints(Refusal.inField("constraints", () -> Constraints.read(text))));
        Optional.ofNullable(op.image()).ifPresent(given::image);
        Optional.ofNullable(op.userData()).ifPresent(given::userData);
        MachineSpec template = (op.networks().isEmpty() ? given : given.networks(op.networks())).build();
        SpecLimits.check(template);
        Spellings.notice(run, op.constraints());
        if (existing == null) {
            Settings settings = new Settings(
                    op.base() == null ? null : template.base(),
                    template.image(),
                    template.constraints(),
                    List.of(),
                    Map.of(),
                    template.networks(),
                    Map.of(),
                    template.userData(),
                    null,
                    null);
            return Application.of(op.application(), template, Ops.update(run, OwnedFields.NONE, settings.fields()));
        }
        List<String> changed = SpecDiff.between(current, template);
        if (!changed.isEmpty()) {
            throw Refusal.invalid(
                    "application",
                    "application " + op.application() + " exists with other settings (" + String.join(", ", changed)
                            + "), which add-units cannot change");
        }
        return existing;
    }
}
