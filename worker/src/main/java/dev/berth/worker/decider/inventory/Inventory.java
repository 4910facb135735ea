package dev.berth.worker.decider.inventory;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.ResultKey;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.decider.state.Counters;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.state.Timers;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One model's contents, within one decision. They are stored under its UUID, so a step that outlives the model can
 * never reach a later one of the same name.
 */
public final class Inventory {
    /** The model's counters. */
    public enum Count {
        NEXT_MACHINE,
        NEXT_BLUEPRINT,
        NEXT_LAUNCH,
        /** Machines that count against {@code maxMachines}. */
        OCCUPIED,
        REVISION
    }

    private final Draft draft;
    private final ModelRef ref;
    private final String scope;
    private final Counters<Count> counters;
    private final Machines machines;
    private final Blueprints blueprints;
    private final CleanMachines clean;
    private final Applications applications;
    private final Leases leases;
    private final Stacks stacks;
    private boolean revised;
    private boolean modelChanged;

    public Inventory(Draft draft, Timers timers, ModelRef ref) {
        this.draft = draft;
        this.ref = ref;
        this.scope = " " + ref.uuid();
        this.counters = new Counters<>(Count.class, storedCounters().get());
        this.machines = new Machines(this);
        this.blueprints = new Blueprints(this);
        this.clean = new CleanMachines(this);
        this.applications = new Applications(this);
        this.leases = new Leases(this, draft, timers);
        this.stacks = new Stacks(this);
    }

    public ModelRef ref() {
        return ref;
    }

    /** Null once it has been destroyed. */
    public @Nullable Model findModel() {
        Model model = draft.get(Model.key(ref.name()));
        return model != null && model.ref().equals(ref) ? model : null;
    }

    public Model model() {
        return requireNonNull(findModel());
    }

    public void setModel(Model model) {
        draft.put(Model.key(ref.name()), model);
        modelChanged = true;
    }

    /** Drops a model that has no machines, and all that is left in it. Its leases end by their own timers. */
    public void destroy() {
        applications.clear();
        stacks.clear();
        counters.clear();
        revised = true;
        draft.delete(Model.key(ref.name()));
        modelChanged = true;
    }

    public Counters<Count> counters() {
        return counters;
    }

    public Machines machines() {
        return machines;
    }

    public Blueprints blueprints() {
        return blueprints;
    }

    public CleanMachines clean() {
        return clean;
    }

    public Applications applications() {
        return applications;
    }

    public Stacks stacks() {
        return stacks;
    }

    public Leases leases() {
        return leases;
    }

    public <V> Table<V> table(String name, Class<V> type, int pageSize) {
        return new Table<>(draft, name, scope, type, pageSize);
    }

    public <V> Draft.Cell<V> cell(String name, Class<V> type) {
        return draft.cell(Key.of(type, name + scope));
    }

    void knownAbsent(String name, Class<?> type) {
        draft.knownAbsent(Key.of(type, name + scope));
    }

    /** Moves the revision on, once in a decision: something that a plan depends on has changed. */
    public void revise() {
        if (!revised) {
            counters.add(Count.REVISION, 1);
            revised = true;
        }
    }

    /** Saves the counters, and publishes each resource that changed as it now is. */
    public void close(Consumer<Publication> results) {
        storedCounters().set(counters.snapshot());
        String name = ref.name();
        MachineViews views = new MachineViews(this);
        for (String each : applications.unpublished()) {
            Application application = applications.find(each);
            results.accept(
                    application == null
                            ? Publication.gone(ResultKey.application(name, each))
                            : Publication.of(new Result.ApplicationChanged(name, application.view())));
        }
        Model model = findModel();
        if (model == null && !modelChanged) {
            // A later model may have this name, and machines with these ids.
            return;
        }
        for (MachineId id : machines.unpublished()) {
            Machine machine = machines.find(id);
            results.accept(
                    machine == null
                            ? Publication.gone(ResultKey.machine(name, id))
                            : Publication.of(new Result.MachineChanged(name, views.of(machine))));
        }
        if (modelChanged) {
            results.accept(
                    model == null
                            ? Publication.gone(ResultKey.model(name))
                            : Publication.of(new Result.ModelChanged(model.view())));
        }
    }

    private Draft.Cell<Counters.Values> storedCounters() {
        return cell("counters", Counters.Values.class);
    }
}
