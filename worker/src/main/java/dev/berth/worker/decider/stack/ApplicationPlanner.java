package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.StepKind;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.bundle.Bundle;
import dev.berth.worker.decider.bundle.Directive;
import dev.berth.worker.decider.bundle.Origin;
import dev.berth.worker.decider.bundle.Settings;
import dev.berth.worker.decider.bundle.Slot;
import dev.berth.worker.decider.bundle.Spot;
import dev.berth.worker.decider.inventory.Application;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.inventory.Stack;
import dev.berth.worker.decider.ownership.OwnedFields;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.work.Nothing;
import dev.berth.worker.decider.work.SpecLimits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Settles each application's fields with their other owners, and then has its units planned. */
final class ApplicationPlanner {
    /**
     * An application as it is to be.
     *
     * @param entry null for another stack's application that this one no longer lists
     */
    record Wanted(@Nullable Application present, Application next, int units, Bundle.@Nullable Application entry) {
        @Nullable
        Origin origin() {
            return entry == null ? null : entry.origin();
        }

        int maxSurge() {
            return Integer.parseInt(next.fields().values().getOrDefault("max-surge", "1"));
        }

        /** Units that stand elsewhere than {@code to} says are moved only when {@code to} itself has changed. */
        boolean placementChanged() {
            return present != null
                    && present.placedAs() != null
                    && !present.placedAs().equals(next.placedAs());
        }
    }

    private final Plan plan;
    private final Applications applications;
    private final Map<String, Wanted> wanted = new LinkedHashMap<>();
    private final List<Application> deleted = new ArrayList<>();
    private final Map<String, String> placementsToRecord = new TreeMap<>();

    ApplicationPlanner(Plan plan, Bundle bundle) {
        this.plan = plan;
        this.applications = plan.inventory().applications();
        bundle.applications().values().forEach(entry -> plan.attempt(entry.origin(), () -> list(entry, bundle)));
        Set<String> joining = new LinkedHashSet<>(bundle.applications().keySet());
        for (Table.Row<Stack.Member> row : plan.members(ResourceType.APPLICATION)) {
            if (!joining.remove(row.value().name())) {
                unlist(row);
            }
        }
        joining.forEach(name -> plan.members().append(new Stack.Member(ResourceType.APPLICATION, name, null, false)));
    }

    int unitsWanted(String name) {
        Wanted application = wanted.get(name);
        return application == null ? 0 : application.units();
    }

    List<Volume> volumes(String name) {
        return requireNonNull(wanted.get(name)).next().template().volumes();
    }

    /** For when every step has succeeded. */
    Map<String, String> placementsToRecord() {
        return placementsToRecord;
    }

    void plan(List<Slot> slots, UnitPlanner units) {
        Map<String, List<Slot>> byApplication = slots.stream().collect(Collectors.groupingBy(Slot::application));
        for (Wanted application : wanted.values()) {
            Application next = application.next();
            addItem(application);
            boolean moves = application.entry() == null
                    ? units.keep(application)
                    : units.plan(application, byApplication.getOrDefault(next.name(), List.of()));
            if (moves && next.placedAs() != null) {
                // Until the moves are done, the next apply must look at every unit's place.
                placementsToRecord.put(next.name(), next.placedAs());
            }
            // Stored last, since it is the protection as it was that guards this apply's steps.
            applications.put(moves && next.placedAs() != null ? next.placedAs("") : next);
        }
        deleted.forEach(application -> plan.attempt(null, () -> units.dropAll(application.name())));
        applications.takeResized();
    }

    void addDeletes() {
        for (Application application : deleted) {
            Subject.Resource delete =
                    plan.step(StepKind.DELETE, ResourceType.APPLICATION, application.name(), List.of());
            plan.run().add(new DropApplication(application.name()), Subject.NOTHING.as(delete));
        }
    }

    private void list(Bundle.Application entry, Bundle bundle) {
        Application present = applications.find(entry.name());
        int units =
                present == null ? entry.unitsAtCreation() : requireNonNullElse(entry.numUnits(), liveUnits(present));
        OwnedFields fields =
                plan.claim(present == null ? OwnedFields.NONE : liveFields(present), entry.fields(), entry.origin());
        String stack = present == null ? plan.stack() : requireNonNullElse(present.stack(), plan.stack());
        String placedAs = present == null || stack.equals(plan.stack()) ? digest(entry.to()) : present.placedAs();
        Base base = lookedUpBase(entry, bundle).orElseGet(() -> fallbackBase(present));
        Application next = new Application(
                entry.name(),
                template(fields, base),
                fields.withValue(OwnedFields.NUM_UNITS, Integer.toString(units)),
                stack,
                placedAs,
                present == null ? null : present.scaledAt());
        wanted.put(entry.name(), new Wanted(present, next, units, entry));
    }

    private void unlist(Table.Row<Stack.Member> row) {
        Application present = applications.find(row.value().name());
        if (present != null && plan.stack().equals(present.stack())) {
            deleted.add(present);
            return;
        }
        plan.members().remove(row.number());
        if (present != null) {
            OwnedFields fields = liveFields(present).withoutStack(plan.stack());
            Application next = new Application(
                    present.name(),
                    template(fields, fallbackBase(present)),
                    fields,
                    present.stack(),
                    present.placedAs(),
                    present.scaledAt());
            wanted.put(present.name(), new Wanted(present, next, liveUnits(present), null));
        }
    }

    private void addItem(Wanted application) {
        Application present = application.present();
        Map<String, String> fields = application.next().fields().values();
        List<Change> changes = present == null
                ? plan.initial(fields)
                : Changes.between(liveFields(present).values(), fields, Set.of());
        StepKind kind = present == null ? StepKind.CREATE : changes.isEmpty() ? StepKind.SAME : StepKind.UPDATE;
        plan.run()
                .succeed(
                        new Nothing(),
                        Subject.NOTHING.as(plan.step(
                                kind,
                                ResourceType.APPLICATION,
                                application.next().name(),
                                changes)));
    }

    private static MachineSpec template(OwnedFields fields, Base fallback) {
        MachineSpec template = Specs.of(Settings.of(fields.values()), fallback);
        SpecLimits.check(template);
        return template;
    }

    /** An application that nobody has given a base keeps the one that it got. */
    private Base fallbackBase(@Nullable Application present) {
        return present != null && !present.fields().values().containsKey("base")
                ? present.template().base()
                : plan.inventory().model().base();
    }

    /** The reader cannot know the base of a machine that is only looked up. */
    private Optional<Base> lookedUpBase(Bundle.Application entry, Bundle bundle) {
        Machines machines = plan.inventory().machines();
        return entry.to().stream()
                .filter(directive -> directive.container() == null)
                .map(directive -> directive.spot() instanceof Spot.Declared declared
                        ? bundle.machines().get(declared.key())
                        : null)
                .filter(machine -> machine != null && machine.lookup() != null)
                .flatMap(machine -> Lookups.matching(plan.inventory(), requireNonNull(machine.lookup())).stream())
                .map(machines::base)
                .findFirst();
    }

    private int liveUnits(Application application) {
        return applications.census(application.name()).units();
    }

    private OwnedFields liveFields(Application application) {
        return application.fields().withValue(OwnedFields.NUM_UNITS, Integer.toString(liveUnits(application)));
    }

    private static String digest(List<Directive> to) {
        return Changes.digest(to.stream().map(Directive::text).collect(Collectors.joining(",")));
    }
}
