package dev.berth.worker.decider.stack;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.StepKind;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Blueprints;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.AwaitMachine;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.Nothing;
import dev.berth.worker.provider.SpecDiff;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a machine that exists compares with what is wanted of it.
 *
 * @param blueprint what it would have after a change in place
 * @param callsProvider whether that change needs the provider, and not only Berth's records
 */
record Comparison(StepKind kind, List<Change> changes, Blueprint blueprint, boolean callsProvider) {
    static Comparison of(Plan plan, Machine machine, Blueprint wanted) {
        Blueprint present = plan.inventory().machines().blueprint(machine);
        Blueprint next = plan.checker().recheck(wanted, machine).from(present.provenance());
        Set<String> replacing =
                Set.copyOf(plan.checker().rules().replacedBy(present.spec(), next.spec(), machine.id()));
        List<Change> changes = Changes.between(fields(present), fields(next), replacing);
        StepKind kind = !replacing.isEmpty() ? StepKind.REPLACE : changes.isEmpty() ? StepKind.SAME : StepKind.UPDATE;
        if (kind == StepKind.UPDATE) {
            new Gate(plan.run())
                    .checkPolicies(next, machine.id().containerType().orElse(null));
        }
        return new Comparison(
                kind,
                changes,
                next,
                !SpecDiff.between(present.spec(), next.spec()).isEmpty());
    }

    /** Adds the item of a machine that stays, as it is or changed in place. Drift that a refresh found is repaired. */
    void keep(Plan plan, Machine machine, ResourceType type, String name, Subject subject) {
        OpenRun run = plan.run();
        Blueprints blueprints = plan.inventory().blueprints();
        Optional<Machine> host = driftedHost(plan.inventory().machines(), machine);
        String drift = Stream.concat(
                        Stream.ofNullable(machine.status().drift()).map(Fault::message),
                        host.map(each -> each.status().drift()).map(fault -> "its host: " + fault.message()).stream())
                .collect(Collectors.joining("; "));
        List<Change> shown = drift.isEmpty()
                ? changes
                : Stream.concat(Stream.of(new Change("drift", drift, null, false)), changes.stream())
                        .toList();
        Subject item = subject.as(plan.step(drift.isEmpty() ? kind : StepKind.UPDATE, type, name, shown));
        if (callsProvider || !drift.isEmpty()) {
            List<Integer> after = host.map(plan::repairHost).stream().toList();
            long number = blueprints.add(blueprint);
            run.add(new UpdateMachine(machine.id(), number, blueprints.join(number, machine.id())), item, after);
            return;
        }
        if (!blueprint.equals(blueprints.get(machine.blueprint()))) {
            plan.inventory().machines().rebuild(machine, blueprints.add(blueprint));
        }
        await(run, machine, item);
    }

    /** Adds an item that needs nothing but for the machine to be running. */
    static void await(OpenRun run, Machine machine, Subject item) {
        if (machine.state() == MachineState.RUNNING) {
            run.succeed(new Nothing(), item);
        } else {
            run.add(new AwaitMachine(machine.id()), item);
        }
    }

    private static Optional<Machine> driftedHost(Machines machines, Machine container) {
        return container
                .id()
                .parent()
                .map(machines::get)
                .filter(host -> host.state() == MachineState.RUNNING
                        && host.status().drift() != null
                        && machines.blueprint(host).is(Blueprint.Trait.FOR_TENANT));
    }

    private static Map<String, String> fields(Blueprint blueprint) {
        Map<String, String> fields = SpecDiff.fields(blueprint.spec());
        if (blueprint.is(Blueprint.Trait.PROTECTED)) {
            fields.put("protect", "true");
        }
        return fields;
    }
}
