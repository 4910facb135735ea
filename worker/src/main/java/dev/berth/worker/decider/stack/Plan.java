package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.result.PlanFacts;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.FieldConflict;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.StepKind;
import dev.berth.schemas.summary.Steps;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.decider.bundle.Origin;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Provenance;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.ownership.Conflict;
import dev.berth.worker.decider.ownership.OwnedFields;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.MachineChecker;
import dev.berth.worker.decider.work.Rejection;
import dev.berth.worker.decider.work.Removals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the planners of one apply gather together: the count of each step, and every reason to refuse it. */
final class Plan {
    private static final int MAX_FAULTS = 100;
    private static final int MAX_CONFLICTS = 1000;

    private final OpenRun run;
    private final String stack;
    private final boolean force;
    private final long revision;
    private final MachineChecker checker;
    private final Table<Stack.Member> members;
    private final Map<StepKind, Integer> counts = new EnumMap<>(StepKind.class);
    private final Set<Fault> faults = new LinkedHashSet<>();
    private final List<Subject> vacated = new ArrayList<>();
    private final List<Conflict> conflicts = new ArrayList<>();
    private final Map<MachineId, Integer> hostRepairs = new HashMap<>();
    private boolean partlyRead;

    Plan(OpenRun run, String stack, Result.Task task, boolean force) {
        this.run = run;
        this.stack = stack;
        this.force = force;
        this.revision = run.inventory().counters().get(Inventory.Count.REVISION);
        this.checker = new MachineChecker(run);
        this.members = run.inventory().stacks().members(stack);
        run.outline(outline -> outline.doing(task).planned(new PlanFacts(stack, revision, null, List.of())));
    }

    OpenRun run() {
        return run;
    }

    Inventory inventory() {
        return run.inventory();
    }

    String stack() {
        return stack;
    }

    MachineChecker checker() {
        return checker;
    }

    Table<Stack.Member> members() {
        return members;
    }

    List<Table.Row<Stack.Member>> members(ResourceType type) {
        return members.rowsFrom(0)
                .filter(row -> row.value().type() == type && !row.value().vacated())
                .toList();
    }

    Provenance provenance() {
        return new Provenance(run.heading().id(), run.number(), null);
    }

    void checkRevision(@Nullable Long expected) {
        if (expected != null && expected != revision) {
            throw Fault.of(
                            ErrorCode.STALE_REVISION,
                            "the plan was made at revision " + expected + ", and the model is now at " + revision)
                    .withField("ifRevision")
                    .withHint("plan again")
                    .refusal();
        }
    }

    /** Counts one resource's step, and gives what its item says of it. */
    Subject.Resource step(StepKind kind, ResourceType type, String name, List<Change> changes) {
        counts.merge(kind, 1, Integer::sum);
        return new Subject.Resource(kind, type, name, changes);
    }

    /** Plans the delete of a resource whose machine, if that is then empty, goes with the other deletes. */
    void vacate(ResourceType type, String name, Subject subject) {
        vacated.add(subject.as(step(StepKind.DELETE, type, name, List.of())));
    }

    /** Plans the deletes that an earlier apply did not finish. */
    void resumeDeletes() {
        Set<MachineId> seen = new HashSet<>();
        members.values().filter(Stack.Member::vacated).forEach(member -> {
            Machine left = inventory().machines().find(requireNonNull(member.machine()));
            if (left != null && new Removals(run).isVacant(left) && seen.add(left.id())) {
                vacate(member.type(), member.name(), Subject.of(left.id()));
            }
        });
    }

    void addVacancyDeletes() {
        vacated.forEach(subject -> run.add(new RemoveIfVacant(requireNonNull(subject.machine())), subject));
    }

    /** The step that repairs a drifted host that was made for its containers, and so is no resource itself. */
    int repairHost(Machine host) {
        return hostRepairs.computeIfAbsent(
                host.id(),
                id -> run.add(
                        new UpdateMachine(
                                id, host.blueprint(), inventory().blueprints().join(host.blueprint(), id)),
                        null));
    }

    /** What a create sets is worth reading in a plan, and is not worth storing for each of 50,000 machines. */
    List<Change> initial(Map<String, String> fields) {
        return run.heading().dryRun() ? Changes.between(Map.of(), fields, Set.of()) : List.of();
    }

    /** The fields once this manager has applied its own, noting any that it may not change. */
    OwnedFields claim(OwnedFields before, Map<String, String> fields, Origin origin) {
        String manager = run.heading().manager();
        OwnedFields.Applied applied = before.apply(manager, stack, fields, force);
        applied.conflicts().forEach(conflict -> conflicts.add(conflict.under(origin.path())));
        return applied.fields();
    }

    int conflictCount() {
        return conflicts.size();
    }

    void notice(String text) {
        run.outline(outline -> outline.noting(text));
    }

    void faultInFile(Fault fault) {
        partlyRead = true;
        fault(fault);
    }

    void fault(Fault fault) {
        // What could not be read looks left out, and nobody should be told to unprotect or empty a machine for that.
        boolean guardsRemoval = fault.code() == ErrorCode.MACHINE_PROTECTED || fault.code() == ErrorCode.MACHINE_IN_USE;
        if (faults.size() < MAX_FAULTS && !(partlyRead && guardsRemoval)) {
            faults.add(fault);
        }
    }

    /** Plans one resource. If that is refused, its faults are kept, with their place, and planning goes on. */
    void attempt(@Nullable Origin origin, Runnable planning) {
        try {
            planning.run();
        } catch (Refusal refusal) {
            refusal.faults().forEach(fault -> fault(origin == null ? fault : origin.locate(fault)));
        }
    }

    /** Throws a {@link Rejection} unless the apply may go ahead. */
    void conclude(boolean allowDestroy) {
        if (!faults.isEmpty() || !conflicts.isEmpty()) {
            throw rejection();
        }
        Steps steps = new Steps(
                count(StepKind.CREATE),
                count(StepKind.UPDATE),
                count(StepKind.REPLACE),
                count(StepKind.DELETE),
                count(StepKind.SAME));
        run.outline(outline -> outline.planned(new PlanFacts(stack, revision, steps, List.of()))
                .saying(total()));
        if (steps.replace() + steps.delete() > 0) {
            new Gate(run).checkUnblocked(BlockLevel.REMOVE_OBJECT);
            if (!allowDestroy && !run.heading().dryRun()) {
                throw destroyNotAllowed(steps);
            }
        }
    }

    private Rejection rejection() {
        List<Fault> all = new ArrayList<>(faults);
        if (!conflicts.isEmpty()) {
            all.add(
                    Fault.of(ErrorCode.CONFLICT, Conflict.message(conflicts))
                            .withHint(
                                    "leave those fields out of the file, give them their present values, or take them over with --force-conflicts"));
            List<FieldConflict> listed = conflicts.stream()
                    .map(conflict -> new FieldConflict(conflict.owner().manager(), conflict.field()))
                    .distinct()
                    .sorted(Comparator.comparing(FieldConflict::manager).thenComparing(FieldConflict::field))
                    .limit(MAX_CONFLICTS)
                    .toList();
            run.outline(outline -> outline.planned(new PlanFacts(stack, revision, null, listed)));
        }
        return new Rejection(all, List.of());
    }

    private Rejection destroyNotAllowed(Steps steps) {
        Fault fault = Fault.of(
                        ErrorCode.DESTROY_NOT_ALLOWED,
                        "the apply would delete or replace "
                                + Spelling.count(steps.delete() + (long) steps.replace(), "resource"))
                .withField("allowDestroy")
                .withHint("see them with berth plan, and allow it with --allow-destroy");
        List<Item> items = new ArrayList<>();
        for (Item item : run.report().allItems()) {
            if (item.step() == StepKind.DELETE || item.step() == StepKind.REPLACE) {
                MachineId existing = item.step() == StepKind.DELETE ? item.machine() : null;
                items.add(new Item(
                        items.size(),
                        Item.State.FAILED,
                        existing,
                        item.unit(),
                        null,
                        null,
                        null,
                        fault,
                        item.step(),
                        item.urn(),
                        item.changes(),
                        null));
            }
        }
        return new Rejection(List.of(), items);
    }

    private String total() {
        boolean planning = run.heading().dryRun();
        String changed = counts.entrySet().stream()
                .filter(count -> count.getKey() != StepKind.SAME)
                .map(count -> count.getValue() + (planning ? " to " + count.getKey() : " " + count.getKey() + "d"))
                .collect(Collectors.joining(", "));
        int same = count(StepKind.SAME);
        return changed.isEmpty() ? "no changes" : changed + (same == 0 ? "" : ", " + same + " unchanged");
    }

    private int count(StepKind kind) {
        return counts.getOrDefault(kind, 0);
    }
}
