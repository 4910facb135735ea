package dev.berth.worker.decider.stack;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.summary.StepKind;
import dev.berth.worker.decider.bundle.Bundle;
import dev.berth.worker.decider.bundle.Origin;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.ResourceType;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.RemoveMachine;
import dev.berth.worker.decider.work.RemoveMachine.Option;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The declared machines that an apply removes. Their steps are added last, once it is known which units leave them. */
final class MachineDeletes {
    /** A machine to remove once {@code after} has succeeded. Without a subject it had no instance, and goes quietly. */
    private record Delete(
            MachineId machine,
            @Nullable Subject subject,
            List<Integer> after,
            @Nullable Origin origin) {}

    private final Plan plan;
    private final DeclaredMachines declared;
    private final Machines machines;
    private final List<Delete> deletes = new ArrayList<>();

    MachineDeletes(Plan plan, DeclaredMachines declared) {
        this.plan = plan;
        this.declared = declared;
        this.machines = plan.inventory().machines();
    }

    /** A machine whose key the bundle no longer has. */
    void unlisted(String key, Machine machine) {
        delete(key, machine, List.of(), null);
    }

    void replaced(Bundle.Machine entry, Machine old, Subject item, List<Integer> after) {
        deletes.add(new Delete(old.id(), item, after, entry.origin()));
        markGoing(entry.key(), old.id(), declared.machine(entry.key()));
    }

    /** What an earlier apply left of this key: a failed try, a missing instance, or one whose delete did not finish. */
    void leftOver(Bundle.Machine entry, Machine old, List<Integer> after) {
        if (old.state() == MachineState.FAILED) {
            // It has no instance to protect, and the next try is protected in its place.
            machines.dropTrait(old.id(), Blueprint.Trait.PROTECTED);
            deletes.add(new Delete(old.id(), null, List.of(), null));
        } else if (old.state() == MachineState.MISSING) {
            deletes.add(new Delete(old.id(), null, after, null));
        } else {
            delete(entry.key(), old, after, entry.origin());
        }
        markGoing(entry.key(), old.id(), declared.machine(entry.key()));
    }

    void addSteps(Predicate<UnitName> leaving) {
        deletes.sort(Comparator.comparingInt((Delete delete) -> delete.machine().depth())
                .reversed());
        for (Delete delete : deletes) {
            if (delete.subject() != null) {
                plan.attempt(
                        delete.origin(),
                        () -> checkNothingStays(delete.machine(), machines.get(delete.machine()), leaving));
            }
            plan.run()
                    .add(
                            new RemoveMachine(delete.machine(), Set.of(Option.AND_VACANT_HOST)),
                            delete.subject(),
                            delete.after());
        }
    }

    private void delete(String key, Machine machine, List<Integer> after, @Nullable Origin origin) {
        markGoing(key, machine.id(), null);
        new Gate(plan.run()).checkRemovable(machine);
        Subject subject = Subject.of(machine.id()).as(plan.step(StepKind.DELETE, ResourceType.MACHINE, key, List.of()));
        deletes.add(new Delete(machine.id(), subject, after, origin));
    }

    /** A host that was made only for the machine goes with it. */
    private void markGoing(String key, MachineId old, @Nullable MachineId successor) {
        declared.markGoing(old, successor);
        old.parent()
                .filter(host -> !declared.isNamed(host)
                        && machines.blueprint(machines.get(host)).is(Blueprint.Trait.FOR_TENANT))
                .ifPresent(host -> {
                    declared.markGoing(host, successor == null ? null : successor.root());
                    RemoveIfVacant.remember(plan.inventory(), plan.members(), ResourceType.MACHINE, key, host);
                });
    }

    /** The stack cannot move what is not its own, so that keeps a host from being deleted or replaced. */
    private void checkNothingStays(MachineId host, Machine machine, Predicate<UnitName> leaving) {
        machine.tenants().units().stream()
                .filter(leaving.negate())
                .findFirst()
                .ifPresent(unit -> refuse(host, "unit " + unit));
        machines.containers(machine)
                .filter(container -> !declared.isGoing(container.id()))
                .forEach(container -> {
                    if (!machines.blueprint(container).is(Blueprint.Trait.FOR_TENANT)) {
                        refuse(host, container.id().describe());
                    }
                    checkNothingStays(host, container, leaving);
                });
    }

    private static void refuse(MachineId host, String tenant) {
        throw Fault.of(
                        ErrorCode.MACHINE_IN_USE,
                        host.describe() + " cannot go: it has " + tenant + ", which is not this stack's")
                .withHint("remove that first")
                .refusal();
    }
}
