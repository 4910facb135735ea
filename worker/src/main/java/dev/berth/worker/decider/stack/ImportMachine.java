package dev.berth.worker.decider.stack;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Status;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Progress;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.run.Turn;
import dev.berth.worker.decider.run.Work;
import dev.berth.worker.decider.work.CreateMachine;
import dev.berth.worker.decider.work.Gate;
import dev.berth.worker.decider.work.MachineChecker;
import dev.berth.worker.decider.work.Placer;
import dev.berth.worker.decider.work.SpecLimits;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes an existing instance into a stack. It gets a token, and so can be deleted, only once it has been seen. */
public record ImportMachine(MachineId machine) implements Work {
    private static final Token NO_TOKEN = new Token(-1, 0, 1);

    static MachineId add(
            OpenRun run,
            MachineChecker.Checked checked,
            String instance,
            Function<MachineId, @Nullable Subject> subject) {
        Inventory inventory = run.inventory();
        if (checked.type() != null || checked.blueprint().spec().ssh() != null) {
            throw new Refusal(
                    ErrorCode.INVALID_PLACEMENT, "only a top-level machine of the model's provider can be imported");
        }
        SpecLimits.names("import", List.of(instance));
        new Placer(run).checkUnclaimed(instance);
        // An import is rare and can destroy, so it is worth a walk to be sure that no machine has the instance.
        inventory
                .machines()
                .topLevelFrom(0)
                .filter(other -> other.status().instance() != null
                        && other.status().instance().id().equals(instance))
                .findFirst()
                .ifPresent(other -> {
                    throw new Refusal(
                            ErrorCode.INSTANCE_CONFLICT,
                            "instance \"" + instance + "\" is already machine " + other.id());
                });
        new Gate(run).checkQuota(1);
        MachineId id = inventory
                .machines()
                .addTopLevel(inventory.blueprints().add(checked.blueprint()), Status.pending(run.nextStep()), instance);
        run.add(new ImportMachine(id), subject.apply(id));
        return id;
    }

    @Override
    public Progress advance(Turn turn) {
        Machine pending = turn.machines().get(machine);
        Target target = new Target(machine, NO_TOKEN, "import", List.of(), null, List.of(), pending.imported());
        return new Progress.Ask(
                spec -> new Call.Read(target, spec),
                turn.machines().blueprint(pending).spec());
    }

    @Override
    public Progress answered(Turn turn, Answer answer) {
        Machine held = requireNonNull(turn.held(machine));
        if (answer instanceof Answer.Gone) {
            return new Progress.Failed(Fault.of(
                    ErrorCode.MACHINE_NOT_FOUND, "the provider has no instance \"" + held.imported() + "\" to import"));
        }
        if (!(answer instanceof Answer.Seen seen)) {
            return Progress.unfinished(answer);
        }
        Token token = new Token(turn.inventory().counters().next(Inventory.Count.NEXT_LAUNCH), 0, 1);
        turn.machines().setStatus(held, held.status().withToken(token).cameUp(seen.instance()));
        return seen.running() && seen.resized().isEmpty()
                ? Progress.DONE
                : new Progress.Become(new UpdateMachine(
                        machine, held.blueprint(), turn.inventory().blueprints().join(held.blueprint(), machine)));
    }

    @Override
    public Fault failed(Turn turn, Fault fault) {
        turn.machines().disown(machine);
        return new CreateMachine(machine).failed(turn, fault);
    }
}
