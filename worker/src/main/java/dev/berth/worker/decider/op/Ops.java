package dev.berth.worker.decider.op;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Model;
import dev.berth.worker.decider.ownership.OwnedFields;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.stack.Refresh;
import dev.berth.worker.decider.stack.Stacking;
import dev.berth.worker.decider.work.Gate;
import java.time.Instant;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each op to the class that compiles it, once the model and the gate allow it. */
public final class Ops {
    private record Rule<T extends Op>(
            Class<T> type, @Nullable BlockLevel blockedBy, BiConsumer<OpenRun, T> compiler) {
        void compile(OpenRun run, Op op) {
            compiler.accept(run, type.cast(op));
        }
    }

    private static final Map<Class<?>, Rule<?>> RULES = Stream.<Rule<?>>of(
                    new Rule<>(Op.AddModel.class, null, AddModel::compile),
                    new Rule<>(Op.DestroyModel.class, BlockLevel.DESTROY_MODEL, (run, op) -> DestroyModel.compile(run)),
                    new Rule<>(Op.AddMachines.class, BlockLevel.ALL, AddMachines::compile),
                    new Rule<>(Op.RemoveMachines.class, BlockLevel.REMOVE_OBJECT, RemoveMachines::compile),
                    new Rule<>(Op.Unprotect.class, BlockLevel.ALL, Unprotect::compile),
                    new Rule<>(Op.Renew.class, null, Leasing::renew),
                    new Rule<>(Op.AddUnits.class, BlockLevel.ALL, AddUnits::compile),
                    new Rule<>(Op.RemoveUnits.class, BlockLevel.REMOVE_OBJECT, RemoveUnits::compile),
                    new Rule<>(Op.RemoveApplication.class, BlockLevel.REMOVE_OBJECT, RemoveUnits::withApplication),
                    new Rule<>(Op.Scale.class, BlockLevel.ALL, Scale::compile),
                    new Rule<>(Op.Apply.class, BlockLevel.ALL, Stacking::apply),
                    new Rule<>(Op.DestroyStack.class, BlockLevel.REMOVE_OBJECT, Stacking::destroy),
                    new Rule<>(Op.Refresh.class, null, Refresh::compile),
                    new Rule<>(Op.Block.class, null, Blocks::block),
                    new Rule<>(Op.Unblock.class, null, Blocks::unblock),
                    new Rule<>(Op.Cancel.class, null, Cancel::compile),
                    new Rule<>(Op.Retry.class, BlockLevel.ALL, Retry::compile))
            .collect(Collectors.toUnmodifiableMap(Rule::type, rule -> rule));

    private Ops() {}

    /** Fills the run with steps, or throws {@link Refusal}, {@link Rejection} or {@link NotYet}. */
    public static void compile(OpenRun run, Op op) {
        Model model = run.workspace().draft().get(Model.key(run.heading().model()));
        if (model != null) {
            run.outline(outline -> outline.in(model));
        }
        // A request can be cancelled whatever has become of its model.
        if (!(op instanceof Op.AddModel) && !(op instanceof Op.Cancel)) {
            checkOpen(run, model);
        }
        Rule<?> rule = requireNonNull(RULES.get(op.getClass()));
        if (rule.blockedBy() != null) {
            new Gate(run).checkUnblocked(rule.blockedBy());
        }
        rule.compile(run, op);
        if (model != null) {
            takeUnitCounts(run);
        }
    }

    /** Whoever changes an application's unit count, other than by an apply, takes that field. */
    private static void takeUnitCounts(OpenRun run) {
        Applications applications = run.inventory().applications();
        applications.takeResized().forEach((name, before) -> {
            Application application = applications.find(name);
            if (application != null) {
                OwnedFields fields = application.fields().withValue(OwnedFields.NUM_UNITS, before.toString());
                applications.put(application.with(update(
                        run,
                        fields,
                        Map.of(
                                OwnedFields.NUM_UNITS,
                                Integer.toString(applications.census(name).units())))));
            }
        });
    }

    static OwnedFields update(OpenRun run, OwnedFields fields, Map<String, String> changed) {
        return fields.update(
                run.heading().manager(),
                run.heading().op(),
                Instant.ofEpochMilli(run.workspace().now()),
                changed);
    }

    /** The words for a dry run, or for the real thing. */
    static void say(OpenRun run, String verb, String pastTense, String object) {
        run.outline(outline -> outline.saying((run.heading().dryRun() ? "would " + verb : pastTense) + " " + object));
    }

    private static void checkOpen(OpenRun run, @Nullable Model model) {
        String name = run.heading().model();
        if (model == null) {
            throw Fault.of(ErrorCode.MODEL_NOT_FOUND, "model \"" + name + "\" not found")
                    .withField("model")
                    .withHint("create it with: berth add-model " + name)
                    .refusal();
        }
        Long removedBy = model.removedBy();
        if (removedBy == null) {
            return;
        }
        OpenRun removal = run.workspace().runs().find(removedBy);
        if (removal != null && !removal.hasEnded()) {
            throw new Refusal(ErrorCode.MODEL_REMOVING, "model \"" + name + "\" is being destroyed");
        }
        // It was broken off, and so could not reopen the model itself.
        run.inventory().setModel(model.removedBy(null));
    }
}
