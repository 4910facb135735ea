package dev.berth.worker.decider;

import com.google.common.collect.Lists;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.schemas.result.Result;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Ticket;
import dev.berth.worker.decider.inventory.Machine;
import dev.berth.worker.decider.run.Abandoned;
import dev.berth.worker.decider.run.OpenRun;
import dev.berth.worker.decider.run.Subject;
import dev.berth.worker.decider.run.Workspace;
import dev.berth.worker.decider.state.Table;
import dev.berth.worker.decider.state.Timers;
import dev.berth.worker.decider.work.Discard;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks for what carries an abandoned token, and has it deleted under a summary of its own. */
final class Sweeper {
    /** The step number of a sweep's ticket, whose run is the first position asked about, and whose attempt the count. */
    static final int STEP = -2;

    private static final int TOKENS_PER_ROUND = 4096;
    private static final int TOKENS_PER_CALL = 1024;
    private static final int CALLS_PER_ROUND = 64;
    private static final long PAUSE_MILLIS = 250;
    /** After a month of unanswered looks a provider or host is taken to be gone. Time with Berth stopped is no part of it. */
    private static final long MAX_LOOKS = Duration.ofDays(30).toMillis() / Abandoned.SETTLE_MILLIS;

    private record Place(
            ModelRef model, List<Host> hosts, @Nullable SshAddress ssh) {
        static Place of(Abandoned.Entry entry) {
            return new Place(
                    entry.model(), entry.target().hosts(), entry.target().ssh());
        }
    }

    private final Workspace workspace;
    private final Table<Abandoned.Entry> entries;

    Sweeper(Workspace workspace) {
        this.workspace = workspace;
        this.entries = workspace.abandoned().entries();
    }

    /** Asks about the tokens that are due. They move to the back, so silence is retried like anything else. */
    void sweep() {
        long now = workspace.now();
        Map<Place, List<Abandoned.Entry>> due = new LinkedHashMap<>();
        Table.Row<Abandoned.Entry> first = entries.first();
        for (int taken = 0;
                first != null
                        && first.value().dueAt() <= now
                        && taken < TOKENS_PER_ROUND
                        && due.size() < CALLS_PER_ROUND;
                taken++) {
            entries.remove(first.number());
            if (first.value().looks() < MAX_LOOKS && !workspace.abandoned().wentWithHost(first.value())) {
                due.computeIfAbsent(Place.of(first.value()), absent -> new ArrayList<>())
                        .add(first.value());
            }
            first = entries.first();
        }
        workspace
                .timers()
                .set(
                        Timers.SWEEP,
                        first == null ? Timers.NEVER : Math.max(first.value().dueAt(), now + PAUSE_MILLIS));
        due.values().forEach(this::ask);
    }

    /** A stale outcome changes no record, but the create that it answers may have made instances that nobody wants. */
    void suspect(ModelRef model, List<Outcome> stale) {
        Map<Place, List<Abandoned.Entry>> late = new LinkedHashMap<>();
        mayHaveMade(stale).forEach((target, maker) -> {
            if (isWanted(model, target)) {
                return;
            }
            OpenRun run = workspace.runs().find(maker);
            if (run != null && !run.hasEnded()) {
                // Its delete is most likely just behind it.
                workspace.abandoned().add(model, target, workspace.now());
            } else {
                Abandoned.Entry entry = workspace.abandoned().entry(model, target, workspace.now());
                late.computeIfAbsent(Place.of(entry), absent -> new ArrayList<>())
                        .add(entry);
            }
        });
        late.values().forEach(this::ask);
    }

    void answered(ModelRef model, Outcome outcome) {
        if (!(outcome.answer() instanceof Answer.Swept swept)) {
            return;
        }
        Set<Integer> present = Set.copyOf(swept.present());
        List<Target> found = new ArrayList<>();
        for (int index = 0; index < outcome.ticket().attempt(); index++) {
            long position = outcome.ticket().run() + index;
            Abandoned.Entry entry = entries.get(position);
            if (entry != null && present.contains(index)) {
                // It stays listed, under a new position so that a repeat of this answer finds nothing to do.
                entries.remove(position);
                workspace
                        .abandoned()
                        .add(
                                model,
                                entry.target(),
                                Math.max(workspace.now(), entry.quietAt() - Abandoned.SETTLE_MILLIS));
                found.add(entry.target());
            } else if (entry != null && entry.dueAt() - Abandoned.SETTLE_MILLIS >= entry.quietAt()) {
                entries.remove(position);
            }
        }
        if (!found.isEmpty()) {
            Admission.startOwn(workspace, model, "sweep", run -> {
                run.outline(outline -> outline.doing(new Result.Task("remove", "removed", "leftover instance")));
                found.forEach(target -> run.add(new Discard(target), Subject.of(target.machine())));
            });
        }
    }

    private void ask(List<Abandoned.Entry> together) {

        for (List<Abandoned.Entry> part : Lists.partition(together, TOKENS_PER_CALL)) {
            long last = 0;
            for (Abandoned.Entry entry : part) {
                last = workspace.abandoned().append(entry.askedAbout(workspace.now()));
            }
            ModelRef model = part.get(0).model();
            if (workspace.settings().providers().containsKey(model.provider())) {
                Call call = new Call.Sweep(
                        part.stream().map(Abandoned.Entry::target).toList());
                workspace.dispatcher().send(model, new Ticket(last - part.size() + 1, STEP, part.size()), call);
            }
        }
    }

    /** What the creates among the outcomes named, and the rest of their launches, each with the run that asked. */
    private Map<Target, Long> mayHaveMade(List<Outcome> outcomes) {
        Map<Target, Long> made = new LinkedHashMap<>();
        Set<Long> launches = new HashSet<>();
        for (Outcome outcome : outcomes) {
            Target target = outcome.created();
            if (target == null) {
                continue;
            }
            long run = outcome.ticket().run();
            made.put(target, run);
            if (target.token().size() > 1 && launches.add(target.token().launch())) {
                workspace.abandoned().droppedWith(run, target.token()).forEach(member -> made.put(member, run));
            }
        }
        return made;
    }

    private boolean isWanted(ModelRef model, Target target) {
        Machine machine = workspace.inventory(model).machines().find(target.machine());
        if (machine == null) {
            Abandoned.Kept kept =
                    workspace.abandoned().kept(model, target.machine()).get();
            return kept != null && kept.token().equals(target.token());
        }
        return machine.state() != MachineState.FAILED
                && target.token().equals(machine.status().token());
    }
}
