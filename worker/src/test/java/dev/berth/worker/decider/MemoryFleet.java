package dev.berth.worker.decider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import dev.berth.worker.decider.inventory.Model;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.execute.Caller;
import dev.berth.worker.execute.Job;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Throughput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A partition with a provider, the real caller and a reader of results, and a clock that the test moves. */
class MemoryFleet extends MemoryPartition {

    final FakeCloud cloud = new FakeCloud();
    final Feed feed = new Feed();

    /** Actions' tasks that no executor has taken yet. */
    final List<Job> jobs = new ArrayList<>();

    long now = START;
    private int requests;

    MemoryFleet(DeciderSettings settings) {
        super(settings);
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
        outcomes.forEach((model, all) -> answers.add(answered(model, all)));
        return answers;
    }

    void deliver(List<Input.Answered> answers) {
        answers.forEach(this::decide);
    }

    void decide(Input input) {
        decide(input, now);
        commit().forEach(this::publish);
    }

    ModelRef model() {
        return get(Model.key("m")).ref();
    }

    boolean ringTimerDueBy(long time) {
        boolean due = agenda().nextAt() <= time;
        if (due) {
            ringNextTimer();
        }
        return due;
    }

    private void ringNextTimer() {
        now = Math.max(now, agenda().nextAt());
        decide(new Input.TimerDue(agenda().nextTimer()));
    }

    private void publish(Decision decision) {
        for (Action action : decision.actions()) {
            action.tasks().forEach(task -> jobs.add(new Job(action, task, () -> {})));
        }
        decision.results().forEach(publication -> feed.accept(publication.key().toString(), publication.result()));
    }
}
