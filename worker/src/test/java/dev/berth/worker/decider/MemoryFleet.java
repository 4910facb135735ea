package dev.berth.worker.decider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.action.Report;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.inventory.Model;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.decider.state.Publication;
import dev.berth.worker.decider.state.Store;
import dev.berth.worker.execute.Caller;
import dev.berth.worker.execute.Job;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Throughput;
import dev.berth.worker.stream.Agenda;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The real decider, codec and caller on one partition, with a map for Kafka and a clock that the test moves. */
final class MemoryFleet implements Store, Decider.Outlet {
    static final long START = Instant.parse("2027-01-02T10:00:00Z").toEpochMilli();

    final FakeCloud cloud = new FakeCloud();
    final Feed feed = new Feed();
    final Map<String, byte[]> stored = new HashMap<>();
    /** Actions' tasks that no executor has taken yet. */
    final List<Job> jobs = new ArrayList<>();

    final List<RuntimeException> bugs = new ArrayList<>();
    /** Runs as each decision is prepared. If it throws, so does the decider. */
    Consumer<Decision> sabotage = decision -> {};

    boolean bugsExpected;
    long now = START;
    int reads;
    private DeciderSettings settings;
    private Agenda agenda = new Agenda();
    private int requests;

    MemoryFleet(DeciderSettings settings) {
        this.settings = settings;
    }

    /** With a model "m", on a provider that takes 4 calls at once, and so has a window of 8. */
    static MemoryFleet withModel(String modelFields) {
        return withModel(modelFields, new FakeRules(new Throughput(4, 1, 4, 0), List.of()));
    }

    static MemoryFleet withModel(String modelFields, ProviderRules rules) {
        MemoryFleet fleet = new MemoryFleet(new DeciderSettings(Map.of("cloud", rules), Policies.NONE));
        assertThat(fleet.run("'op':'add-model'" + (modelFields.isEmpty() ? "" : "," + modelFields))
                        .state())
                .isEqualTo(RequestState.SUCCEEDED);
        return fleet;
    }

    /** Submits a request, given as its fields with ' for ", and lets nothing else happen. */
    Feed.Report send(String fields) {
        ObjectNode tree = Requests.tree(("{" + fields.replace('\'', '"') + "}").getBytes(UTF_8));
        return send(tree);
    }

    Feed.Report send(ObjectNode tree) {
        tree.putIfAbsent("id", tree.textNode("r" + ++requests));
        tree.putIfAbsent("model", tree.textNode("m"));
        Request request = Requests.read(tree);
        decide(new Input.Submitted(new Input.Sender(request.model(), request.id(), null, "tester", Map.of()), request));
        return feed.report(request.id());
    }

    Feed.Report run(String fields) {
        return finish(send(fields));
    }

    Feed.Report addMachines(String entries) {
        return run("'op':'add-machines','machines':[" + entries + "]");
    }

    /** Lets calls be made and time pass until the request has ended. */
    Feed.Report finish(Feed.Report report) {
        while (!report.state().isFinal()) {
            assertThat(now)
                    .as("the clock, while waiting for %s", report.status)
                    .isLessThan(
                            report.status.acceptedAt().plus(Duration.ofDays(1)).toEpochMilli());
            if (!execute()) {
                ringNextTimer();
            }
        }
        return report;
    }

    void pass(Duration time) {
        long until = now + time.toMillis();
        for (boolean busy = true; busy; ) {
            busy = execute() || ringTimerDueBy(until);
        }
        now = until;
    }

    /** Time passes while no executor takes anything. */
    void passUnserved(Duration time) {
        long until = now + time.toMillis();
        for (boolean rang = true; rang; ) {
            rang = ringTimerDueBy(until);
        }
        now = until;
    }

    /** Makes every waiting call, and delivers the outcomes. */
    boolean execute() {
        List<Job> taken = take();
        deliver(call(taken));
        return !taken.isEmpty();
    }

    List<Job> take() {
        List<Job> taken = List.copyOf(jobs);
        jobs.clear();
        return taken;
    }

    List<Input.Answered> call(List<Job> taken) {
        return callAt(taken, now);
    }

    /** An earlier time stands for an executor that was paused just after it had looked at its clock. */
    List<Input.Answered> callAt(List<Job> taken, long time) {
        Map<ModelRef, List<Outcome>> outcomes = new LinkedHashMap<>();
        taken.forEach(job -> outcomes.computeIfAbsent(job.action().model(), absent -> new ArrayList<>())
                .addAll(new Caller(cloud).perform(List.of(job), time)));
        List<Input.Answered> answers = new ArrayList<>();
        outcomes.forEach((model, all) -> {
            Report read = Codec.decode(Report.class, Codec.encode(Report.class, new Report.Outcomes(model, all)));
            answers.add(new Input.Answered(model, ((Report.Outcomes) read).outcomes()));
        });
        return answers;
    }

    void deliver(List<Input.Answered> answers) {
        answers.forEach(this::decide);
    }

    void decide(Input input) {
        new Decider(settings, this, this).decide(input, now);
    }

    /** As when another worker takes the partition over: only what was stored is known. */
    void restart(DeciderSettings next) {
        settings = next;
        agenda = new Agenda();
        new Decider(settings, this, this).timers().forEach(agenda::set);
    }

    ModelRef model() {
        return get(Model.key("m")).ref();
    }

    DeciderSettings settings() {
        return settings;
    }

    boolean ringTimerDueBy(long time) {
        boolean due = agenda.nextAt() <= time;
        if (due) {
            ringNextTimer();
        }
        return due;
    }

    private void ringNextTimer() {
        now = Math.max(now, agenda.nextAt());
        decide(new Input.TimerDue(agenda.nextTimer()));
    }

    @Override
    public <V> V get(Key<V> key) {
        reads++;
        byte[] bytes = stored.get(key.text());
        return bytes == null ? null : Codec.decode(key, bytes);
    }

    @Override
    public Runnable prepare(Decision decision) {
        sabotage.accept(decision);
        return () -> {
            decision.writes()
                    .forEach(write -> stored.compute(
                            write.key().text(),
                            (key, old) ->
                                    write.value() == null ? null : sized(Codec.encode(write.key(), write.value()))));
            for (Action sent : decision.actions()) {
                Action action = Codec.decode(Action.class, sized(Codec.encode(Action.class, sent)));
                action.tasks().forEach(task -> jobs.add(new Job(action, task, () -> {})));
            }
            for (Publication publication : decision.results()) {
                Result result = publication.result();
                feed.accept(
                        publication.key().toString(),
                        result == null ? null : Json.read(sized(Json.write(result)), Result.class));
            }
            decision.timers().forEach(agenda::set);
        };
    }

    @Override
    public void reportBug(RuntimeException bug) {
        if (!bugsExpected) {
            throw new AssertionError("the decider threw", bug);
        }
        bugs.add(bug);
    }

    private static byte[] sized(byte[] record) {
        assertThat(record.length).isLessThan(1_000_000);
        return record;
    }
}
