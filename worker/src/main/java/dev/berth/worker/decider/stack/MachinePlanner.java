package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.StepKind;
import dev.berth.worker.decider.bundle.Bundle;
import dev.berth.worker.decider.bundle.Settings;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.ownership.OwnedFields;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.MachineChecker;
import dev.berth.worker.decider.work.Placer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the machines that a bundle declares. Identity is by key, never by position. */
final class MachinePlanner {
    /** Fields that decide where a machine is, which no provider can change in place. */
    private static final List<String> PLACING = List.of("placement", "constraints.container");

    /** What the outcome of planning depends on, so that like machines are checked once. */
    private record Case(long blueprint, Settings settings, List<Volume> volumes, String family) {}

    private record Siting(Blueprint wanted, Placement placement) {}

    private final Plan plan;
    private final Storage storage;
    private final DeclaredMachines declared;
    private final MachineDeletes deletes;
    private final Machines machines;
    private final Placer placer;
    private final Map<String, List<Machine>> recorded = new LinkedHashMap<>();
    private final Map<Case, Blueprint> blueprints = new HashMap<>();
    private final Map<Case, Comparison> comparisons = new HashMap<>();
    private final Map<Siting, MachineChecker.Checked> checks = new HashMap<>();

    MachinePlanner(Plan plan, Storage storage, DeclaredMachines declared, MachineDeletes deletes) {
        this.plan = plan;
        this.storage = storage;
        this.declared = declared;
        this.deletes = deletes;
        this.machines = plan.inventory().machines();
        this.placer = new Placer(plan.run());
    }

    void plan(Bundle bundle) {
        bundle.machines().values().stream()
                .filter(entry -> entry.lookup() != null)
                .forEach(entry -> plan.attempt(entry.origin(), () -> lookUp(entry)));
        for (Table.Row<Stack.Member> row : plan.members(ResourceType.MACHINE)) {
            Machine machine = machines.find(requireNonNull(row.value().machine()));
            Bundle.Machine entry = bundle.machines().get(row.value().name());
            // What is now only looked up leaves the stack, and so is never deleted by it.
            if (machine == null || (declared.isNamed(machine.id()) && (entry == null || entry.lookup() != null))) {
                plan.members().remove(row.number());
            } else {
                recorded.computeIfAbsent(row.value().name(), absent -> new ArrayList<>(1))
                        .add(machine);
            }
        }
        for (Bundle.Machine entry : bundle.machines().values()) {
            if (entry.lookup() == null) {
                List<Machine> earlier = requireNonNullElse(recorded.remove(entry.key()), List.of());
                plan.attempt(entry.origin(), () -> plan(entry, earlier));
            }
        }
        recorded.forEach((key, unlisted) ->
                unlisted.forEach(machine -> plan.attempt(null, () -> deletes.unlisted(key, machine))));
    }

    /** A machine that was made for a unit would otherwise go when its last unit does, though the bundle names it. */
    private void lookUp(Bundle.Machine entry) {
        MachineId found = Lookups.one(plan.inventory(), requireNonNull(entry.lookup()));
        machines.dropTrait(found, Blueprint.Trait.FOR_TENANT);
        declared.name(entry.key(), found);
    }

    private void plan(Bundle.Machine entry, List<Machine> earlier) {
        MachineId host = entry.host() == null ? null : declared.machine(entry.host());
        if (entry.host() != null && host == null) {
            return;
        }
        Machine current = Lists.reverse(earlier).stream()
                .filter(Machine::isUsable)
                .findFirst()
                .orElse(null);
        Machine latest = current == null ? Iterables.getLast(earlier, null) : current;
        Case like = new Case(
                latest == null ? -1 : latest.blueprint(),
                entry.settings(),
                storage.onDeclared(entry.key()),
                latest == null ? "" : latest.id().family());
        Blueprint wanted = wanted(entry, latest, like);
        List<Integer> after = List.of();
        if (current == null) {
            List<Change> initial = plan.initial(requireNonNull(wanted.fields()).values());
            Subject.Resource create = plan.step(StepKind.CREATE, ResourceType.MACHINE, entry.key(), initial);
            // An import is made once. If its instance has gone since, an ordinary machine takes its place.
            boolean importing =
                    earlier.stream().noneMatch(machine -> machine.status().instance() != null);
            after = create(entry, wanted, host, importing, id -> Subject.of(id).as(create));
        } else {
            Comparison comparison = comparisons.computeIfAbsent(like, absent -> Comparison.of(plan, current, wanted));
            List<Change> forced = forcedBy(entry, current, wanted, host);
            if (forced.isEmpty() && comparison.kind() != StepKind.REPLACE) {
                declared.name(entry.key(), current.id());
                if (entry.imported() != null && current.imported() == null) {
                    plan.notice("machine " + entry.key() + " was made by the stack, so " + entry.imported()
                            + " is not imported: to import it, give it a new key");
                }
                comparison.keep(
                        plan, machines.get(current.id()), ResourceType.MACHINE, entry.key(), Subject.of(current.id()));
            } else {
                after = replace(
                        entry,
                        current,
                        wanted,
                        host,
                        Stream.concat(forced.stream(), comparison.changes().stream())
                                .toList());
            }
        }
        for (Machine old : earlier) {
            if (!old.equals(current)) {
                deletes.leftOver(entry, old, after);
            }
        }
    }

    private Blueprint wanted(Bundle.Machine entry, @Nullable Machine latest, Case like) {
        Blueprint known = blueprints.get(like);
        if (known != null) {
            return known;
        }
        int conflicts = plan.conflictCount();
        OwnedFields before = latest == null ? null : machines.blueprint(latest).fields();
        OwnedFields fields = plan.claim(
                requireNonNullElse(before, OwnedFields.NONE), entry.settings().fields(), entry.origin());
        Settings settings = Settings.of(fields.values());
        Blueprint wanted = new Blueprint(
                Specs.withVolumes(Specs.of(settings, plan.inventory().model().base()), like.volumes()),
                Boolean.TRUE.equals(settings.protect()) ? Set.of(Blueprint.Trait.PROTECTED) : Set.of(),
                plan.provenance(),
                null,
                fields);
        // Each machine's conflicts are reported under its own path.
        if (conflicts == plan.conflictCount()) {
            blueprints.put(like, wanted);
        }
        return wanted;
    }

    private List<Change> forcedBy(Bundle.Machine entry, Machine current, Blueprint wanted, @Nullable MachineId host) {
        Map<String, String> from =
                requireNonNull(machines.blueprint(current).fields()).values();
        Map<String, String> to = requireNonNull(wanted.fields()).values();
        List<Change> forced = new ArrayList<>(0);
        for (String field : PLACING) {
            if (!Objects.equals(from.get(field), to.get(field))) {
                forced.add(Changes.forcing(field, from.get(field), to.get(field)));
            }
        }
        if (forced.isEmpty() && host != null && !current.id().parent().equals(Optional.of(host))) {
            forced.add(Changes.forcing("host", current.id().parent().orElse(null), host));
        }
        if (isNewImport(entry, current)) {
            forced.add(Changes.forcing("import", current.imported(), entry.imported()));
        }
        return forced;
    }

    private static boolean isNewImport(Bundle.Machine entry, Machine current) {
        return entry.imported() != null
                && current.imported() != null
                && !entry.imported().equals(current.imported());
    }

    /** The item is the old machine's removal, which waits for the new one and fails with it. */
    private List<Integer> replace(
            Bundle.Machine entry, Machine old, Blueprint wanted, @Nullable MachineId host, List<Change> changes) {
        new Gate(plan.run()).checkRemovable(old);
        List<Integer> after = create(entry, wanted, host, isNewImport(entry, old), id -> null);
        Subject subject = Subject.of(requireNonNull(declared.machine(entry.key())))
                .as(plan.step(StepKind.REPLACE, ResourceType.MACHINE, entry.key(), changes));
        deletes.replaced(entry, old, subject, after);
        return after;
    }

    /** Returns the step that makes it. */
    private List<Integer> create(
            Bundle.Machine entry,
            Blueprint wanted,
            @Nullable MachineId host,
            boolean importing,
            Function<MachineId, @Nullable Subject> subject) {
        Placement placement = host != null && entry.placement() instanceof Placement.InContainer container
                ? new Placement.InContainer(container.type(), host)
                : entry.placement();
        MachineChecker.Checked checked = checks.computeIfAbsent(
                new Siting(wanted, placement), absent -> plan.checker().check(wanted, placement));
        String imported = entry.imported();
        MachineId id = importing && imported != null
                ? Refusal.inField("import", () -> ImportMachine.add(plan.run(), checked, imported, subject))
                : placer.make(checked, subject);
        plan.members().append(new Stack.Member(ResourceType.MACHINE, entry.key(), id, false));
        declared.name(entry.key(), id);
        return List.of(plan.run().size() - 1);
    }
}
