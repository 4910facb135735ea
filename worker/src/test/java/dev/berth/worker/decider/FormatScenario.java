package dev.berth.worker.decider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Report;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.decider.run.Decision;
import dev.berth.worker.provider.Throughput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Leaves every kind of record in a partition's topics, with most kinds of step under way. Earlier formats' samples are
 * held to the constants here too, so whatever is added must leave those true.
 */
final class FormatScenario extends MemoryFleet {
    static final DeciderSettings SETTINGS = new DeciderSettings(
            Map.of("cloud", new FakeRules(new Throughput(16, 2, 4, 0), List.of("east", "west"))), Policies.NONE);
    /** How the ids of the requests that must succeed begin. */
    static final String SOUND = "sound-";

    static final String FIRST_REQUEST =
            "'id':'first','op':'add-machines','machines':[{'count':3,'labels':{'job':'x'}},{'placement':'lxd:0'}]";
    static final String KEPT = "1";
    /** The machine that only records an instance. */
    static final String RECORDED = "4";

    static final String FOUND = "found";
    private static final String BEFORE = """
            machines: {a: {constraints: mem=1G}, b: {}}
            applications: {web: {num_units: 2, image: one}, old: {num_units: 1, image: one}}""";
    private static final String AFTER = """
            machines: {a: {constraints: mem=2G}, c: {import: found}}
            applications: {web: {num_units: 2, image: two}}""";

    private final List<byte[]> actions = new ArrayList<>();
    private final List<byte[]> outcomes = new ArrayList<>(List.of(Codec.encode(Report.class, new Report.Tick())));
    private final List<Map.Entry<String, String>> results = new ArrayList<>();

    private FormatScenario() {
        super(SETTINGS);
        sabotage = this::record;
        prepare(cloud);
    }

    static TopicContents play() {
        FormatScenario fleet = new FormatScenario();
        fleet.finishSome();
        fleet.pass(Duration.ofMinutes(8));
        fleet.beginSome();
        fleet.holdEveryOp();
        // Written, and not yet read by the decider.
        fleet.call(fleet.jobs.subList(0, 4)).forEach(fleet::record);
        return new TopicContents(fleet.now, fleet.stored, fleet.actions, fleet.outcomes, fleet.results);
    }

    static void prepare(FakeCloud cloud) {
        cloud.facts = new ProviderFacts(Set.of("real-fast"), Set.of("east"));
        cloud.makeByHand(FOUND);
    }

    @Override
    void decide(Input input) {
        if (input instanceof Input.Answered answered) {
            record(answered);
        }
        super.decide(input);
    }

    private void finishSome() {
        run("'op':'add-model','maxMachines':50,'constraints':'cores=1'");
        run(FIRST_REQUEST);
        send(FIRST_REQUEST);
        run("'op':'remove-machines','machines':['" + KEPT + "'],'keepInstance':true");
        run("'id':'job','op':'add-units','application':'job','ttl':'1h','userData':'x'");
        addMachines(
                "{'instanceId':'i-1','nonce':'n','hardware':'mem=8G'},{'disks':['real-fast,1G']},{'placement':'lxd:99'}");
        new Bundles(this, "site", "deploy").apply(BEFORE);
        run("'op':'refresh'");
        cloud.beforeCreate = order -> new Answer.InProgress(Duration.ofSeconds(1), "an address");
        Feed.Report failing = send("'op':'add-machines','machines':[{}]");
        execute();
        cloud.beforeCreate = order -> FakeCloud.failure(ErrorCode.OUT_OF_CAPACITY, "full");
        finish(failing);
        cloud.beforeCreate = order -> null;
        run("'model':'doomed','op':'add-model'");
        run("'model':'doomed','op':'add-machines','machines':[{}]");
    }

    private void beginSome() {
        send("'id':'sound-atomic','op':'add-machines','atomic':true,'machines':[{'count':2},{'placement':'lxd'}]");
        send("'id':'sound-unit','op':'add-units','application':'db','to':['12']");
        send("'id':'sound-renew','op':'renew','request':'job','ttl':'1h'");
        send("'id':'sound-remove','op':'remove-machines','machines':['0/lxd/0','2']");
        send("'id':'unwanted','op':'add-machines','machines':[{}]");
        send("'id':'sound-cancel','op':'cancel','request':'unwanted'");
        send("'id':'sound-refresh','op':'refresh'");
        Stream.of("sound-apply", "sound-next-apply")
                .forEach(id -> send("'id':'" + id
                        + "','op':'apply','stack':'site','manager':'deploy','allowDestroy':true,'bundle':'"
                        + AFTER.replace("\n", "\\n") + "'"));
        send("'id':'sound-destroy','model':'doomed','op':'destroy-model'");
    }

    /** Behind a request that awaits a survey, each op is stored as it came. */
    private void holdEveryOp() {
        Stream.of(
                        "'op':'add-model'",
                        "'op':'add-machines','machines':[{'disks':['real-slow,1G']}]",
                        "'op':'add-model','provider':'cloud'",
                        "'op':'add-units','application':'web','to':['99']",
                        "'op':'scale','application':'web','delta':1,'max':3,'cooldown':'1m'",
                        "'op':'remove-units','units':['web/0']",
                        "'op':'remove-application','application':'web'",
                        "'op':'remove-machines','labels':{'a':'b'}",
                        "'op':'unprotect','machines':['0']",
                        "'op':'renew','request':'x','ttl':'1m'",
                        "'op':'retry','request':'x'",
                        "'op':'destroy-stack','stack':'site'",
                        "'op':'block','level':'all','message':'frozen'",
                        "'op':'unblock'",
                        "'id':'sound-last-in-line','op':'destroy-model'")
                .forEach(fields -> send("'model':'queue'," + fields));
    }

    private void record(Input.Answered answered) {
        outcomes.add(Codec.encode(Report.class, new Report.Outcomes(answered.model(), answered.outcomes())));
    }

    private void record(Decision decision) {
        decision.actions().forEach(action -> actions.add(Codec.encode(Action.class, action)));
        decision.results()
                .forEach(sent -> results.add(Map.entry(
                        sent.key().toString(),
                        sent.result() == null ? "" : new String(Json.write(sent.result()), UTF_8))));
    }
}
