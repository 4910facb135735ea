package dev.berth.cli.simulator;

import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.result.ResultKey;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Call;
import dev.berth.worker.decider.FakeCloud;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Publication;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What anyone could know from reading the topics. The checks judge by this, not by the decider's own state. */
final class Ledger {
    /** One machine of one model, kept after it has gone. */
    static final class Entry {
        final ModelView model;
        final MachineId id;
        /** Null once it has gone. */
        MachineView view;
        /** What the provider knows the instance of its latest try by. */
        String instance;

        int tries;

        Entry(ModelView model, MachineId id) {
            this.model = model;
            this.id = id;
        }

        boolean isWanted() {
            return view != null && view.state() != MachineState.REMOVING && view.state() != MachineState.FAILED;
        }

        @Override
        public String toString() {
            return "machine " + id + " of " + model.name() + " (" + (view == null ? "gone" : view.state()) + ")";
        }
    }

    /** A machine's change in the latest decision. {@code before} is null if it is new. */
    record Move(Entry machine, MachineView before) {
        boolean beginsRemoval() {
            return before != null
                    && before.state() != MachineState.REMOVING
                    && (machine.view == null || machine.view.state() == MachineState.REMOVING);
        }
    }

    final Map<String, ModelView> models = new TreeMap<>();
    /** By nonce. */
    final Map<String, Request> submitted = new LinkedHashMap<>();
    /** The runs that have not ended, and those that ended in the latest decision. */
    final Map<Long, Result.RequestChanged> open = new LinkedHashMap<>();
    /** The runs that the latest decision checked and took on. */
    final List<Result.RequestChanged> admitted = new ArrayList<>();

    /** The requests that ended with failed items. */
    final List<Result.RequestChanged> failed = new ArrayList<>();

    final List<Move> moves = new ArrayList<>();
    private final Set<Long> everAdmitted = new HashSet<>();
    private final Map<String, Entry> machines = new LinkedHashMap<>();
    private final Map<String, Entry> byInstance = new HashMap<>();

    void read(Decision decision) {
        moves.clear();
        admitted.clear();
        open.values().removeIf(run -> run.state().isFinal());
        decision.results().forEach(this::read);
        for (Action action : decision.actions()) {
            for (Action.Task task : action.tasks()) {
                if (task.call() instanceof Call.Create create) {
                    bind(
                            machine(action.model().uuid(), create.target().machine()),
                            FakeCloud.key(action.model(), create.target()));
                }
            }
        }
    }

    Entry machine(String modelUuid, MachineId id) {
        return machines.get(modelUuid + "/" + id);
    }

    /** The machine whose latest try this instance is, or null. */
    Entry ownerOf(String instance) {
        Entry owner = byInstance.get(instance);
        return owner != null && instance.equals(owner.instance) ? owner : null;
    }

    Stream<Entry> listed() {
        return machines.values().stream().filter(machine -> machine.view != null);
    }

    Stream<Entry> listedIn(String model) {
        return listed().filter(machine -> machine.model.name().equals(model));
    }

    /** The machine, and then each that it is inside. */
    Stream<Entry> withHosts(Entry machine) {
        return Stream.iterate(machine.id, Objects::nonNull, id -> id.parent().orElse(null))
                .map(id -> machine(machine.model.uuid(), id));
    }

    /** Null for a run that Berth started by itself. */
    Op opOf(Result.RequestChanged run) {
        return run.nonce() == null ? null : submitted.get(run.nonce()).op();
    }

    private void read(Publication publication) {
        ResultKey key = publication.key();
        Result result = publication.result();
        if (key.kind() == ResultKey.Kind.MODEL) {
            models.compute(
                    key.model(), (name, old) -> result instanceof Result.ModelChanged changed ? changed.model() : null);
        } else if (key.kind() == ResultKey.Kind.MACHINE) {
            move(
                    models.get(key.model()),
                    new MachineId(key.name()),
                    result instanceof Result.MachineChanged changed ? changed.machine() : null);
        } else if (result instanceof Result.RequestChanged run) {
            open.put(run.run(), run);
            if (run.total() > 0
                    && Set.of(RequestState.FAILED, RequestState.PARTIAL, RequestState.CANCELLED)
                            .contains(run.state())) {
                failed.add(run);
            }
            boolean neverChecked = run.state() == RequestState.ACCEPTED
                    || run.state() == RequestState.REJECTED
                    || (run.total() == 0 && !run.errors().isEmpty());
            if (!neverChecked && !run.dryRun() && everAdmitted.add(run.run())) {
                admitted.add(run);
            }
        }
    }

    private void move(ModelView model, MachineId id, MachineView view) {
        Entry machine = machines.computeIfAbsent(model.uuid() + "/" + id, absent -> new Entry(model, id));
        MachineView before = machine.view;
        machine.view = view;
        moves.add(new Move(machine, before));
        if (view == null) {
            return;
        }
        if (view.state() == MachineState.PENDING && (before == null || before.state() == MachineState.FAILED)) {
            machine.tries++;
            machine.instance = null;
        }

        if (view.instanceId() != null && Workload.isForeign(view.instanceId())) {
            bind(machine, view.instanceId());
        }
    }

    private void bind(Entry machine, String instance) {
        machine.instance = instance;
        byInstance.put(instance, machine);
    }
}
