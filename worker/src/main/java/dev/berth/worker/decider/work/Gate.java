package dev.berth.worker.decider.work;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Model;
import dev.berth.worker.decider.policy.Candidate;
import dev.berth.worker.decider.run.Heading;
import dev.berth.worker.decider.run.OpenRun;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one place that says no to a well-formed request: for blocks, policies, quota and protection. */
public final class Gate {
    private static final int NAMES_SHOWN = 5;

    private final OpenRun run;

    public Gate(OpenRun run) {
        this.run = run;
    }

    /** Refuses a change that a block of this level, or of a wider one, forbids. A dry run changes nothing. */
    public void checkUnblocked(BlockLevel level) {
        Model model = run.inventory().model();
        model.blocking(level).ifPresent(block -> {
            String reason = requireNonNull(model.blocks().get(block));
            String message = "the model has a block of level " + block + (reason.isEmpty() ? "" : ": " + reason);
            String lift = "lift it with: berth unblock " + block + " -m "
                    + model.ref().name();
            if (!run.heading().dryRun()) {
                throw new Rejection(
                        Fault.of(ErrorCode.OPERATION_BLOCKED, message).withHint(lift));
            }
            run.outline(outline -> outline.noting("this would be refused, since " + message + "; " + lift));
        });
    }

    public void checkPolicies(Blueprint blueprint, @Nullable ContainerType type) {
        List<Fault> faults = violations(blueprint, type);
        if (!faults.isEmpty()) {
            throw new Refusal(faults);
        }
    }

    List<Fault> violations(Blueprint blueprint, @Nullable ContainerType type) {
        Heading heading = run.heading();
        boolean protect = blueprint.is(Blueprint.Trait.PROTECTED);
        return run.workspace()
                .settings()
                .policies()
                .check(new Candidate(
                        blueprint.spec(), type, protect, heading.model(), blueprint.application(), heading.manager()));
    }

    public void checkQuota(int more) {
        Integer limit = run.inventory().model().maxMachines();
        if (limit != null && run.inventory().counters().get(Inventory.Count.OCCUPIED) + more > limit) {
            throw new Refusal(
                    ErrorCode.QUOTA_EXCEEDED,
                    "the model is limited to " + Spelling.count(limit, "machine") + " (maxMachines)");
        }
    }

    public void checkRemovable(Machine machine) {
        if (run.inventory().machines().blueprint(machine).is(Blueprint.Trait.PROTECTED)) {
            throw Fault.of(ErrorCode.MACHINE_PROTECTED, machine.id().describe() + " is protected")
                    .withHint("lift that with: berth unprotect " + machine.id() + " -m "
                            + run.heading().model())
                    .refusal();
        }
        machine.tenants().units().forEach(this::checkRemovable);
    }

    public void checkRemovable(UnitName unit) {
        if (run.inventory().applications().get(unit.application()).protect()) {
            throw Fault.of(ErrorCode.MACHINE_PROTECTED, "unit " + unit + " is protected, as its application is")
                    .withHint("lift that with: berth unprotect " + unit.application() + " -m "
                            + run.heading().model())
                    .refusal();
        }
    }

    /** Refuses a machine with units, or with containers that are not themselves on their way out. */
    void checkEmpty(Machine machine) {
        Stream<?> tenants = machine.tenants().units().stream();
        String kind = "units";
        if (machine.tenants().units().isEmpty()) {
            kind = "containers";
            tenants = run.inventory()
                    .machines()
                    .containers(machine)
                    .filter(container -> container.state() != MachineState.REMOVING)
                    .map(Machine::id);
        }
        String names = tenants.limit(NAMES_SHOWN).map(Object::toString).collect(Collectors.joining(", "));
        if (!names.isEmpty()) {
            throw Fault.of(ErrorCode.MACHINE_IN_USE, machine.id().describe() + " has " + kind + ": " + names)
                    .withHint("remove them first, or use --force")
                    .refusal();
        }
    }
}
