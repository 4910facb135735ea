package dev.berth.worker.decider.work;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.worker.decider.inventory.Applications;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Machines;
import dev.berth.worker.decider.inventory.StepRef;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.work.RemoveMachine.Option;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds to a run the steps that remove machines and units, dependants first. */
public final class Removals {
    private final OpenRun run;
    private final Machines machines;
    private final Gate gate;

    public Removals(OpenRun run) {
        this.run = run;
        this.machines = run.inventory().machines();
        this.gate = new Gate(run);
    }

    /**
     * One item for each machine, in the order given but containers first, so that a host and its containers can be
     * listed together without {@code force}.
     */
    public void removeAll(List<MachineId> ids, Set<Option> options) {
        List<MachineId> deepestFirst = new ArrayList<>(ids);
        deepestFirst.sort(Comparator.comparingInt(MachineId::depth).reversed());
        for (MachineId id : deepestFirst) {
            try {
                remove(machines.get(id), options, Subject.of(id));
            } catch (Refusal refusal) {
                run.refuse(new RemoveMachine(id, options), Subject.of(id), refusal.fault());
            }
        }
    }

    /** Checks everything first, and changes nothing if it refuses. */
    public void remove(Machine machine, Set<Option> options, @Nullable Subject subject) {
        if (!options.contains(Option.FORCE)) {
            checkAlone(machine, options);
            add(machine, options, subject);
            return;
        }
        List<Machine> tree = tree(machine);
        tree.forEach(each -> checkAlone(each, options));
        for (Machine each : tree) {
            if (each.id().equals(machine.id())) {
                add(each, options, subject);
            } else if (each.state() != MachineState.REMOVING || holder(each) == null) {
                add(each, options, null);
            }
        }
    }

    /** The machine and all inside it, each after its containers. */
    public List<Machine> tree(Machine machine) {
        List<Machine> tree = new ArrayList<>();
        if (machine.tenants().containers() > 0) {
            machines.containers(machine).forEach(container -> tree.addAll(tree(container)));
        }
        tree.add(machine);
        return tree;
    }

    /** One item for the unit. It is gone at once; the item ends when a machine that was made for it is too. */
    public void removeUnit(UnitName unit) {
        MachineId id = run.inventory().applications().machineOf(unit);
        Subject subject = Subject.of(unit, id);
        try {
            Optional<RemoveMachine> removal = vacate(unit, run.nextStep());
            run.add(removal.isPresent() ? removal.get() : new Nothing(), subject);
        } catch (Refusal refusal) {
            run.refuse(new Nothing(), subject, refusal.fault());
        }
    }

    /** Takes the unit off its machine. If that should now go, claims it for the step and returns the step's work. */
    public Optional<RemoveMachine> vacate(UnitName unit, StepRef step) {
        Applications applications = run.inventory().applications();
        MachineId id = applications.machineOf(unit);
        if (id == null) {
            throw new Refusal(ErrorCode.UNIT_NOT_FOUND, "unit " + unit + " not found");
        }
        gate.checkRemovable(unit);
        applications.removeUnit(unit);
        Machine machine = machines.get(id);
        if (!isVacant(machine)) {
            return Optional.empty();
        }
        claim(machine, step);
        return Optional.of(new RemoveMachine(id, Set.of(Option.AND_VACANT_HOST)));
    }

    /** Whether it was made for a unit, may be removed, and has nothing on it that is staying. */
    public boolean isVacant(Machine machine) {
        Blueprint blueprint = machines.blueprint(machine);
        return blueprint.is(Blueprint.Trait.FOR_TENANT)
                && !blueprint.is(Blueprint.Trait.PROTECTED)
                && machine.tenants().units().isEmpty()
                && machine.tenants().containers() == 0;
    }

    /** The checks on one machine. With {@code force}, those inside it are checked one by one. */
    void checkAlone(Machine machine, Set<Option> options) {
        boolean undoingItsOwn = options.contains(Option.UNDO)
                && machines.blueprint(machine).provenance().run() == run.number();
        if (!undoingItsOwn) {
            gate.checkRemovable(machine);
        }
        if (!options.contains(Option.FORCE)) {
            gate.checkEmpty(machine);
        }
    }

    /** The step that must end before another may remove the machine. A create is not one: it is interrupted. */
    @Nullable
    StepRef holder(Machine machine) {
        StepRef step = machine.status().step();
        return machine.state() != MachineState.PENDING && run.workspace().runs().isLive(step) ? step : null;
    }

    /** Marks the machine as on its way out, unless another step has it. Nothing new is placed on it from then on. */
    void claim(Machine machine, StepRef remover) {
        if (holder(machine) != null) {
            return;
        }
        StepRef creator = machine.status().step();
        machines.setStatus(machine, machine.status().claimed(remover));
        if (creator != null && run.workspace().runs().isLive(creator)) {
            String message = machine.id().describe() + " was removed by request "
                    + run.heading().id() + " before it was ready";
            run.workspace().runner().interrupt(creator, Fault.of(ErrorCode.CANCELLED, message));
        }
    }

    private void add(Machine machine, Set<Option> options, @Nullable Subject subject) {
        int step = run.add(new RemoveMachine(machine.id(), options), subject);
        claim(machines.get(machine.id()), new StepRef(run.number(), step));
    }
}
