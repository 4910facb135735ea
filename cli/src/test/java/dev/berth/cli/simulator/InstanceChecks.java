package dev.berth.cli.simulator;

import static dev.berth.cli.simulator.Invariant.NOTHING_WANTED_IS_DELETED;
import static dev.berth.cli.simulator.Invariant.NO_ORPHANS;
import static dev.berth.cli.simulator.Invariant.ONE_INSTANCE_PER_TRY;
import static dev.berth.cli.simulator.Invariant.RUNNING_MEANS_IT_EXISTS;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.cli.simulator.Ledger.Entry;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.decider.FakeCloud;
import dev.berth.worker.decider.run.Decision;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Holds what Berth says against the provider's own records. */
final class InstanceChecks implements UnreliableCloud.Witness {
    private final Ledger ledger;
    private final SetMultimap<Entry, Token> made = HashMultimap.create();
    private final Map<String, List<Object>> askedFor = new HashMap<>();
    private final Set<String> deleteAsked = new HashSet<>();
    /** By run: the instances that it keeps if it succeeds. */
    private final SetMultimap<Long, String> keeping = HashMultimap.create();

    private final Set<String> mustBeKept = new HashSet<>();
    private final Set<Entry> mayBeKept = new HashSet<>();

    InstanceChecks(Ledger ledger) {
        this.ledger = ledger;
    }

    @Override
    public void created(ModelRef model, Target target) {
        Entry machine = ledger.machine(model.uuid(), target.machine());
        made.put(machine, target.token());
        ONE_INSTANCE_PER_TRY.check(
                made.get(machine).size() <= machine.tries,
                "%s has had the instances %s in %s tries",
                machine,
                made.get(machine),
                machine.tries);
    }

    @Override
    public void deleting(String instance, boolean withItsHost) {
        Entry owner = ledger.ownerOf(instance);
        // An imported instance has no token, so a slow delete cannot tell that it has been imported again since.
        if (!Workload.isForeign(instance)) {
            NOTHING_WANTED_IS_DELETED.check(owner == null || !owner.isWanted(), "%s lost its instance", owner);
            NOTHING_WANTED_IS_DELETED.check(withItsHost || !mustBeKept.contains(instance), "%s was to be kept", owner);
        }
    }

    void check(Decision decision, UnreliableCloud cloud) {
        decision.actions().forEach(action -> action.tasks().forEach(task -> checkCall(action, task.call())));
        ledger.moves.forEach(move -> checkExists(move.machine(), cloud));
        ledger.admitted.forEach(this::noteWhatIsKept);
        for (Result.RequestChanged run : ledger.open.values()) {
            if (run.state() == RequestState.SUCCEEDED) {
                for (String instance : keeping.removeAll(run.run())) {
                    NOTHING_WANTED_IS_DELETED.check(!deleteAsked.contains(instance), "%s was to be kept", instance);
                    mustBeKept.add(instance);
                }
            }
        }
    }

    void checkAtRest(UnreliableCloud cloud) {
        ledger.listed().forEach(machine -> checkExists(machine, cloud));
        for (String instance : cloud.instances()) {
            Entry owner = ledger.ownerOf(instance);
            boolean listed = owner != null && owner.view != null && owner.view.state() != MachineState.FAILED;
            NO_ORPHANS.check(
                    listed || mayBeKept.contains(owner) || Workload.isForeign(instance),
                    "instance %s is left of %s",
                    instance,
                    owner == null ? "an earlier try" : owner);
        }
    }

    private void checkCall(Action action, Call call) {
        if (call instanceof Call.Create create) {
            List<Object> wish = List.of(
                    create.target().machine(),
                    create.target().name(),
                    action.specs().get(create.spec()));
            List<Object> first = askedFor.putIfAbsent(FakeCloud.key(action.model(), create.target()), wish);
            ONE_INSTANCE_PER_TRY.check(first == null || first.equals(wish), "one token for %s and %s", first, wish);
        } else if (call instanceof Call.Delete delete) {
            String instance = FakeCloud.key(action.model(), delete.target());
            Entry owner = ledger.ownerOf(instance);
            deleteAsked.add(instance);
            deleting(instance, false);
            NOTHING_WANTED_IS_DELETED.check(
                    !Workload.isForeign(instance)
                            || (Workload.isImportable(instance) && owner != null && !owner.isWanted()),
                    "%s is not Berth's to delete",
                    instance);
        }
    }

    private static void checkExists(Entry machine, UnreliableCloud cloud) {
        if (machine.view != null && machine.view.state() == MachineState.RUNNING) {
            RUNNING_MEANS_IT_EXISTS.check(
                    machine.instance != null
                            && (cloud.instances().contains(machine.instance)
                                    || cloud.wasDeletedByHand(machine.instance)
                                    || Workload.isImportable(machine.instance)),
                    "%s has no instance",
                    machine);
        }
    }

    /** A machine that another request was removing already may go either way. */
    private void noteWhatIsKept(Result.RequestChanged run) {
        if (!(ledger.opOf(run) instanceof Op.RemoveMachines removal) || !removal.keepInstance()) {
            return;
        }
        Predicate<Entry> named = machine ->
                ledger.withHosts(machine).anyMatch(each -> removal.machines().contains(each.id.text()));
        Stream.concat(ledger.listedIn(run.model()), ledger.moves.stream().map(Ledger.Move::machine))
                .filter(named)
                .forEach(mayBeKept::add);
        ledger.moves.stream()
                .filter(move -> move.beginsRemoval()
                        && move.before().state() == MachineState.RUNNING
                        && named.test(move.machine()))
                .map(move -> move.machine().instance)
                .filter(instance -> !Workload.isForeign(instance))
                .forEach(instance -> keeping.put(run.run(), instance));
    }
}
