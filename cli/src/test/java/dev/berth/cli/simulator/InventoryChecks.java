package dev.berth.cli.simulator;

import static dev.berth.cli.simulator.Invariant.LEASES_END;
import static dev.berth.cli.simulator.Invariant.QUOTAS_HOLD;
import static dev.berth.cli.simulator.Invariant.REMOVED_ONLY_ON_REQUEST;

import dev.berth.cli.simulator.Ledger.Entry;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.Result;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Holds each change to the inventory against what was asked for. */
final class InventoryChecks {
    private final Ledger ledger;
    /** By the id of the request that holds it. */
    private final Map<String, Instant> leaseEnds = new HashMap<>();
    /** The ids of {@code add-machines} requests, whose machines no stack or unit can take away. */
    private final Set<String> plainRequests = new HashSet<>();

    InventoryChecks(Ledger ledger) {
        this.ledger = ledger;
    }

    void check(long now) {
        for (Result.RequestChanged run : ledger.admitted) {
            Op op = ledger.opOf(run);
            leaseEnds.put(op instanceof Op.Renew renew ? renew.request() : run.id(), run.expiresAt());
            if (op instanceof Op.AddMachines) {
                plainRequests.add(run.id());
            } else {
                plainRequests.remove(run.id());
            }
        }
        for (Ledger.Move move : ledger.moves) {
            if (move.beginsRemoval()) {
                checkRemoval(move.machine(), move.before(), Instant.ofEpochMilli(now));
            }
        }
        ledger.moves.stream().map(move -> move.machine().model).distinct().forEach(this::checkQuota);
    }

    /** Only protection may keep a lease from ending. */
    void checkAtRest(long now, Predicate<UnitName> isProtected) {
        Set<Entry> guarded = ledger.listed()
                .filter(machine ->
                        machine.view.protect() || machine.view.units().stream().anyMatch(isProtected))
                .flatMap(ledger::withHosts)
                .collect(Collectors.toSet());
        ledger.listed().forEach(machine -> {
            Instant end = machine.view.expiresAt();
            LEASES_END.check(
                    end == null
                            || end.toEpochMilli() > now
                            || ledger.withHosts(machine).anyMatch(guarded::contains),
                    "%s was leased until %s",
                    machine,
                    end);
        });
    }

    private void checkQuota(ModelView model) {
        if (model.maxMachines() != null) {
            long count = ledger.listedIn(model.name())
                    .filter(machine -> machine.isWanted() || machine.view.instanceId() != null)
                    .count();
            QUOTAS_HOLD.check(count <= model.maxMachines(), "%s has %s machines", model, count);
        }
    }

    private void checkRemoval(Entry machine, MachineView before, Instant now) {
        List<Result.RequestChanged> runs = ledger.open.values().stream()
                .filter(run -> run.model().equals(machine.model.name()))
                .toList();
        if (runs.stream().anyMatch(run -> run.id().equals(before.request()) && mayUndo(ledger.opOf(run)))) {
            return;
        }
        REMOVED_ONLY_ON_REQUEST.check(
                !before.protect() || before.state() == MachineState.FAILED, "%s is protected", machine);
        boolean goesWithHost = ledger.withHosts(machine)
                .skip(1)
                .anyMatch(host -> host.view == null || host.view.state() == MachineState.REMOVING);
        REMOVED_ONLY_ON_REQUEST.check(
                goesWithHost
                        || !plainRequests.contains(before.request())
                        || runs.stream().anyMatch(run -> removes(run, before, now)),
                "nobody asked for %s to go",
                machine);
    }

    private static boolean mayUndo(Op op) {
        return op instanceof Op.Retry || (op instanceof Op.AddMachines add && add.atomic());
    }

    private boolean removes(Result.RequestChanged run, MachineView machine, Instant now) {
        Op op = ledger.opOf(run);
        if (op instanceof Op.RemoveMachines removal) {
            return removal.machines().isEmpty()
                    ? machine.labels().entrySet().containsAll(removal.labels().entrySet())
                            && (removal.request() == null || removal.request().equals(machine.request()))
                    : removal.machines().contains(machine.id().text());
        }
        Instant leaseEnd = leaseEnds.get(machine.request());
        return op instanceof Op.DestroyModel
                || op instanceof Op.Retry
                || (run.op().equals("expire") && leaseEnd != null && !leaseEnd.isAfter(now));
    }
}
