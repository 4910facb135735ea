package dev.berth.worker.decider.op;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.request.Op;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Lease;
import dev.berth.worker.decider.inventory.Provenance;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.decider.work.Removals;
import dev.berth.worker.decider.work.RemoveMachine;
import dev.berth.worker.decider.work.Republish;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Starts, renews and ends leases, so that a job that dies leaks nothing. */
public final class Leasing {
    private Leasing() {}

    /** Who the run's machines come from. With a ttl, their lease starts now. */
    static Provenance provenance(OpenRun run, @Nullable Duration ttl) {
        String id = run.heading().id();
        if (ttl == null) {
            return new Provenance(id, run.number(), null);
        }
        grant(run, run.number(), id, ttl);
        return new Provenance(id, run.number(), run.number());
    }

    static void renew(OpenRun run, Op.Renew op) {
        Inventory inventory = run.inventory();
        Lease lease = inventory.leases().heldBy(op.request());
        if (lease == null || lease.expiresAt() <= run.workspace().now()) {
            throw Fault.of(
                            ErrorCode.REQUEST_NOT_FOUND,
                            "request \"" + op.request() + "\" has no lease: it had no ttl, or that has run out")
                    .withField("request")
                    .refusal();
        }
        grant(run, lease.run(), lease.request(), op.ttl());
        run.outline(outline -> outline.doing(Tasks.RENEW_MACHINES));
        inventory.blueprints().leasedBy(lease.run()).forEach(id -> run.add(new Republish(id), Subject.of(id)));
        if (run.size() == 0) {
            Ops.say(run, "renew", "renewed", "the lease of request " + op.request());
        }
    }

    /** Whether anything that the lease covers is still there. */
    public static boolean coversAnything(Inventory inventory, Lease lease) {
        return inventory.blueprints().leasedBy(lease.run()).findFirst().isPresent()
                || !inventory.leases().units(lease.run()).isEmpty();
    }

    /** Whether there is nothing to do but wait for steps that are already removing what is left. */
    public static boolean isBeingRemoved(Workspace workspace, Lease lease) {
        Inventory inventory = workspace.inventory(lease.model());
        return inventory.leases().units(lease.run()).isEmpty()
                && inventory
                        .blueprints()
                        .leasedBy(lease.run())
                        .map(inventory.machines()::get)
                        .allMatch(machine -> machine.state() == MachineState.REMOVING
                                && workspace.runs().isLive(machine.status().step()));
    }

    /** Removes what the lease covers, and whatever has been put on its machines since. */
    public static void expire(OpenRun run, Lease lease) {
        Inventory inventory = run.inventory();
        run.outline(outline ->
                outline.doing(Tasks.REMOVE_MACHINES).noting("the lease of request " + lease.request() + " ran out"));
        List<UnitName> units = inventory.leases().units(lease.run());
        // Units go first, but those that cannot go must not keep the lease's other machines.
        boolean noUnitCanGo = units.stream()
                .allMatch(
                        unit -> inventory.applications().get(unit.application()).protect());
        List<MachineId> machines =
                noUnitCanGo ? inventory.blueprints().leasedBy(lease.run()).toList() : List.of();
        if (!machines.isEmpty()) {
            new Removals(run).removeAll(machines, Set.of(RemoveMachine.Option.FORCE));
        } else {
            RemoveUnits.remove(run, units);
        }
    }

    private static void grant(OpenRun run, long lease, String request, Duration ttl) {
        long expiresAt = run.workspace().now() + ttl.toMillis();
        run.inventory().leases().grant(lease, request, expiresAt);
        run.outline(outline -> outline.leasedUntil(expiresAt));
    }
}
