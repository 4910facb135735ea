package dev.berth.worker.decider.run;

import com.google.common.collect.Lists;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Ticket;
import dev.berth.worker.action.Token;
import dev.berth.worker.decider.inventory.Inventory;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.inventory.Targets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers one decision's calls into actions, and gives like machines that start together one launch. */
public final class Dispatcher {
    /** How long an action may wait to be begun. */
    public static final long ACTION_LIFE_MILLIS = 60_000;

    private static final int TASKS_PER_ACTION = 256;
    private static final int SPEC_CHARACTERS_PER_ACTION = 64 * 1024;

    private record Pending(OpenRun run, Flight flight, Progress call) {}

    private record Likeness(OpenRun run, long blueprint, String family) {}

    private final Workspace workspace;
    private final List<Pending> pending = new ArrayList<>();
    private final List<Action> actions = new ArrayList<>();
    private final Map<ModelRef, Batch> batches = new LinkedHashMap<>();

    Dispatcher(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Sends a call that belongs to no step, in an action of its own. */
    public void send(ModelRef model, Ticket ticket, Call call) {
        actions.add(action(model, List.of(), List.of(new Action.Task(ticket, call))));
    }

    void send(OpenRun run, Flight flight, Progress call) {
        pending.add(new Pending(run, flight, call));
    }

    List<Action> close() {
        // A step may have been failed later in the decision that asked for it.
        pending.removeIf(
                each -> !each.flight().equals(each.run().flight(each.flight().step())));
        issueTokens();
        for (Pending each : pending) {
            workspace.blame(each.run().number());
            Progress.Ask ask =
                    each.call() instanceof Progress.Launch launch ? create(each, launch) : (Progress.Ask) each.call();
            Ticket ticket = new Ticket(
                    each.run().number(), each.flight().step(), each.flight().attempt());
            batches.computeIfAbsent(each.run().inventory().ref(), Batch::new).add(ticket, ask);
        }
        batches.values().forEach(Batch::flush);
        return actions;
    }

    private void issueTokens() {
        Map<Likeness, List<Machine>> alike = new LinkedHashMap<>();
        for (Pending each : pending) {
            if (each.call() instanceof Progress.Launch launch) {
                Machine machine = each.run().inventory().machines().get(launch.machine());
                if (machine.status().token() == null) {
                    alike.computeIfAbsent(
                                    new Likeness(
                                            each.run(),
                                            machine.blueprint(),
                                            machine.id().family()),
                                    absent -> new ArrayList<>())
                            .add(machine);
                }
            }
        }
        alike.forEach((likeness, machines) -> {
            Inventory inventory = likeness.run().inventory();
            int batch = workspace
                    .settings()
                    .rules(inventory.ref().provider())
                    .throughput()
                    .batch();
            for (List<Machine> members : Lists.partition(machines, batch)) {
                long launch = inventory.counters().next(Inventory.Count.NEXT_LAUNCH);
                for (int index = 0; index < members.size(); index++) {
                    Machine member = members.get(index);
                    inventory
                            .machines()
                            .setStatus(member, member.status().withToken(new Token(launch, index, members.size())));
                }
            }
        });
    }

    private static Progress.Ask create(Pending each, Progress.Launch launch) {
        Inventory inventory = each.run().inventory();
        Machine machine = inventory.machines().get(launch.machine());
        Target target = Targets.of(inventory, machine);
        return new Progress.Ask(
                spec -> new Call.Create(target, spec, each.flight().since()),
                inventory.machines().blueprint(machine).spec());
    }

    private Action action(ModelRef model, List<MachineSpec> specs, List<Action.Task> tasks) {
        return new Action(model, workspace.now() + ACTION_LIFE_MILLIS, List.copyOf(specs), List.copyOf(tasks));
    }

    /** The action being filled for one model. */
    private final class Batch {
        private final ModelRef model;
        private final List<MachineSpec> specs = new ArrayList<>();
        private final List<Action.Task> tasks = new ArrayList<>();
        private int characters;

        Batch(ModelRef model) {
            this.model = model;
        }

        void add(Ticket ticket, Progress.Ask ask) {
            MachineSpec spec = ask.spec();
            int position = spec == null ? 0 : specs.lastIndexOf(spec);
            if (position < 0 && characters > SPEC_CHARACTERS_PER_ACTION) {
                flush();
            }
            if (spec != null && position < 0) {
                position = specs.size();
                specs.add(spec);
                characters += spec.characters();
            }
            tasks.add(new Action.Task(ticket, ask.call().apply(position)));
            if (tasks.size() == TASKS_PER_ACTION) {
                flush();
            }
        }

        void flush() {
            if (!tasks.isEmpty()) {
                actions.add(action(model, specs, tasks));
            }
            specs.clear();
            tasks.clear();
            characters = 0;
        }
    }
}
