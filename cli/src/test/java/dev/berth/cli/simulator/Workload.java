package dev.berth.cli.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.request.BlockLevel;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.request.Request;
import dev.berth.schemas.request.Requests;
import dev.berth.schemas.result.Result;
import dev.berth.worker.decider.RandomBundle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws requests of every op. Most name something that exists or is under way, so that they collide. */
final class Workload {
    static final List<String> APPLICATIONS = List.of("web", "db", "log", "job");
    static final List<String> FOREIGN =
            List.of("recorded-0", "recorded-1", "importable-m-a", "importable-m-b", "importable-n-a", "importable-n-b");

    private final World world;
    private final Ledger ledger;
    private final boolean protecting;
    /** The ops of this seed, some of them several times. */
    private final List<Supplier<String>> ops = new ArrayList<>();

    private final List<Request> sent = new ArrayList<>();
    private final Map<String, String> lastBundles = new HashMap<>();
    private String model;
    /** Whether the op being drawn has found nothing of some kind to name. */
    private boolean idle;

    Workload(World world, Ledger ledger) {
        this.world = world;
        this.ledger = ledger;
        protecting = world.oneIn(3);
        offer(5, this::addMachines);
        offer(4, this::removeMachines);
        offer(3, this::addUnits);
        offer(5, this::apply);
        offer(
                2,
                () -> "'op':'scale','application':'" + liveApplication() + "',"
                        + world.pick(
                                "'units':" + world.random.nextInt(5),
                                "'delta':1,'max':4,'cooldown':'30s'",
                                "'delta':-1"));
        offer(2, () -> "'op':'remove-units','units':['" + unit() + "','" + unit() + "']");
        offer(
                3,
                () -> "'op':'cancel','request':'"
                        + oneOf(ledger.open.values().stream()
                                .filter(run -> !run.state().isFinal())) + "'");
        offer(3, () -> "'op':'retry','request':'" + oneOf(ledger.failed.stream()) + "'");
        offer(1, () -> "'op':'remove-application','application':'" + liveApplication() + "'");
        offer(1, () -> "'op':'destroy-stack','stack':'" + appliedStack() + "'");
        offer(2, () -> "'op':'refresh'" + (world.oneIn(3) ? ",'stack':'" + appliedStack() + "'" : ""));
        offer(1, () -> "'op':'renew','ttl':" + ttl() + ",'request':'" + request(Workload::hasLease) + "'");
        offer(
                1,
                () -> "'op':'unprotect'," + world.pick("'machines':['" + machine(), "'applications':['" + application())
                        + "']");
        offer(1, () -> "'op':'block','level':'" + world.pick(BlockLevel.values()) + "'");
        offer(1, () -> "'op':'destroy-model'");
        ops.add(this::addMachines);
    }

    static boolean isForeign(String instance) {
        return FOREIGN.contains(instance);
    }

    static boolean isImportable(String instance) {
        return instance.startsWith("importable");
    }

    Request next() {
        if (!sent.isEmpty() && world.oneIn(15)) {
            return RandomBundle.pick(world.random, sent);
        }
        model = world.oneIn(10) ? "n" : "m";
        ModelView view = ledger.models.get(model);
        String op = view == null && !world.oneIn(5)
                ? "'op':'add-model'" + sometimes(3, ",'maxMachines':" + (3 + world.random.nextInt(12)))
                : view != null && !view.blocks().isEmpty() && world.oneIn(2) ? "'op':'unblock'" : draw();
        return request(
                model,
                op
                        + sometimes(2, ",'timeout':'" + world.pick("1s", "10s", "2m", "5m") + "'")
                        + sometimes(25, ",'dryRun':true")
                        + sometimes(10, ",'manager':'other'"));
    }

    /** A request with a new id, from its fields with ' for ". */
    Request request(String model, String fields) {
        String json = "{'id':'r" + sent.size() + "','model':'" + model + "'," + fields + "}";
        sent.add(Requests.read(json.replace('\'', '"').getBytes(UTF_8)));
        return sent.get(sent.size() - 1);
    }

    private String draw() {
        String op;
        do {
            idle = false;
            op = RandomBundle.pick(world.random, ops).get();
        } while (idle && !world.oneIn(8));
        return op;
    }

    private void offer(int weight, Supplier<String> op) {
        ops.addAll(Collections.nCopies(weight * world.pick(0, 1, 1, 2), op));
    }

    private String addMachines() {
        boolean leased = world.oneIn(4);
        return "'op':'add-machines','machines':[" + entry(leased) + (world.oneIn(3) ? "," + entry(leased) : "") + "]"
                + sometimes(4, ",'atomic':true") + (leased ? ",'ttl':" + ttl() : "");
    }

    private String entry(boolean leased) {
        String protect = protecting && !leased ? sometimes(4, ",'protect':true") : "";
        if (world.oneIn(10)) {
            return "{'instanceId':'recorded-" + world.random.nextInt(2) + "','nonce':'n'" + protect + "}";
        }
        return "{'count':" + world.pick(1, 1, 2, 3, 6) + protect
                + sometimes(2, ",'placement':'" + world.pick("lxd", "lxd:" + machine(), "lxd:" + machine()) + "'")
                + sometimes(3, ",'labels':{'team':'" + world.pick("a", "b") + "'}")
                + sometimes(12, ",'disks':['" + world.pick("real-fast", "real-slow") + ",1G']") + "}";
    }

    private String removeMachines() {
        String which = world.oneIn(4)
                ? world.pick("'labels':{'team':'a'}", "'request':'" + request(op -> op instanceof Op.AddMachines) + "'")
                : "'machines':['" + machine() + "'" + sometimes(2, ",'" + machine() + "'") + "]"
                        + sometimes(5, ",'keepInstance':true");
        return "'op':'remove-machines'," + which + sometimes(2, ",'force':true");
    }

    private String addUnits() {
        return "'op':'add-units','application':'" + application() + "',"
                + world.pick(
                        "'count':1",
                        "'count':3",
                        "'to':['" + machine() + "']",
                        "'count':2,'to':['lxd:" + machine() + "','lxd']")
                + sometimes(5, ",'ttl':" + ttl());
    }

    private String apply() {
        String stack = stack();
        String bundle = lastBundles.compute(
                model + stack,
                (key, last) -> last != null && world.oneIn(3)
                        ? last
                        : RandomBundle.draw(world.random, this::moreFields).text());
        return "'op':'apply','stack':'" + stack + "','bundle':'"
                + bundle.replace("'", "\\u0027").replace("\n", "\\n") + "'"
                + (world.oneIn(8) ? "" : ",'allowDestroy':true") + sometimes(2, ",'force':true");
    }

    private String moreFields(String name) {
        return (protecting ? sometimes(12, ", protect: true") : "")
                + (name.equals("a") ? sometimes(6, ", import: importable-" + model + "-" + world.pick("a", "b")) : "");
    }

    private String machine() {
        return recent(ledger.listedIn(model).map(machine -> machine.id.text()).toList(), "0");
    }

    private String unit() {
        return recent(
                ledger.listedIn(model)
                        .flatMap(machine -> machine.view.units().stream())
                        .map(UnitName::toString)
                        .toList(),
                "web/0");
    }

    private String oneOf(Stream<Result.RequestChanged> runs) {
        return recent(
                runs.filter(run -> run.model().equals(model))
                        .map(Result.RequestChanged::id)
                        .toList(),
                "r1");
    }

    private String liveApplication() {
        return UnitName.parse(unit()).application();
    }

    private String appliedStack() {
        return recent(
                Stream.of("other", "site")
                        .filter(stack -> lastBundles.containsKey(model + stack))
                        .toList(),
                "site");
    }

    private String request(Predicate<Op> suits) {
        return recent(
                sent.stream()
                        .filter(request -> request.model().equals(model) && suits.test(request.op()))
                        .map(Request::id)
                        .toList(),
                "r0");
    }

    private String recent(List<String> all, String otherwise) {
        idle |= all.isEmpty();
        return all.isEmpty()
                ? otherwise
                : RandomBundle.pick(
                        world.random, world.oneIn(2) ? all : all.subList(Math.max(0, all.size() - 3), all.size()));
    }

    private static boolean hasLease(Op op) {
        return (op instanceof Op.AddMachines machines && machines.ttl() != null)
                || (op instanceof Op.AddUnits units && units.ttl() != null);
    }

    private String application() {
        return RandomBundle.pick(world.random, APPLICATIONS);
    }

    private String stack() {
        return world.oneIn(5) ? "other" : "site";
    }

    private String ttl() {
        return world.pick("'1s'", "'40s'", "'10m'");
    }

    private String sometimes(int oneIn, String text) {
        return world.oneIn(oneIn) ? text : "";
    }
}
