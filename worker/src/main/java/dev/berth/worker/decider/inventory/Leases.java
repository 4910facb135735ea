package dev.berth.worker.decider.inventory;

import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.state.Timers;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A model's leases. Leased machines are found by their blueprints; leased units are listed here. */
public final class Leases {
    private final Inventory inventory;
    private final Draft draft;
    private final Timers timers;

    Leases(Inventory inventory, Draft draft, Timers timers) {
        this.inventory = inventory;
        this.draft = draft;
        this.timers = timers;
    }

    public @Nullable Lease find(long run) {
        return draft.get(Lease.key(run));
    }

    public @Nullable Lease heldBy(String request) {
        Long run = byRequest(request).get();
        return run == null ? null : find(run);
    }

    /** Starts a lease, or moves its end. */
    public void grant(long run, String request, long expiresAt) {
        draft.put(Lease.key(run), new Lease(run, inventory.ref(), request, expiresAt));
        byRequest(request).set(run);
        timers.set(Timers.ofLease(run), expiresAt);
    }

    public void cover(long lease, UnitName unit) {
        covered(lease).append(unit);
    }

    /** The lease's units that still exist. */
    public List<UnitName> units(long lease) {
        return covered(lease)
                .values()
                .filter(unit -> inventory.applications().machineOf(unit) != null)
                .toList();
    }

    public void end(Lease lease) {
        draft.delete(Lease.key(lease.run()));
        covered(lease.run()).clear();
        timers.set(Timers.ofLease(lease.run()), Timers.NEVER);
        if (Objects.equals(byRequest(lease.request()).get(), lease.run())) {
            byRequest(lease.request()).set(null);
        }
    }

    private Table<UnitName> covered(long lease) {
        return inventory.table("leased-units/" + lease, UnitName.class, 128);
    }

    private Draft.Cell<Long> byRequest(String request) {
        return inventory.cell("lease-of/" + request, Long.class);
    }
}
