package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;
import static dev.berth.ops.bench.Trial.REPEATS;

import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Every op, list filter and command. A step that names N is a job of that size; any other is small, beside N. */
final class Shapes {
    static final List<Growth> ALL = List.of(
            new Growth("machines", Shapes::machines),
            new Growth("containers", Shapes::containers),
            new Growth("failures", Shapes::failures, Map.of("flaky", Map.of("type", "sim", "fail-rate", 0.5))),
            new Growth("cancel", Shapes::cancel, Map.of("slow", Map.of("type", "sim", "latency", "1h"))),
            new Growth("leases", Shapes::leases),
            new Growth("units", Shapes::units),
            new Growth("stacks", Shapes::stacks),
            new Growth("requests", Shapes::requests),
            new Growth("models", Shapes::models));

    private Shapes() {}

    private static void machines(Trial trial) {
        int size = trial.size;
        int half = size / 2;
        trial.run(
                "add N",
                trial.op(
                        "add-machines",
                        "id",
                        "many",
                        "machines",
                        List.of(
                                Map.of("count", half, "labels", Map.of("tier", "web", "half", "first")),
                                Map.of("count", size - half, "labels", Map.of("tier", "web"), "protect", true))),
                size);
        trial.run("plan to add N", trial.add(Map.of("count", size), "dryRun", true), size);
        trial.repeat(
                "add one",
                number -> trial.add(Map.of("labels", Map.of("tier", "web", "rare", "yes")), "id", "few-" + number),
                1);
        trial.repeat("block", number -> trial.op("block", "level", "remove-object"), 0);
        trial.repeat("unblock", number -> trial.op("unblock"), 0);

        trial.get("read the model", Api.path(trial.model));
        trial.page("last page", "machines?after=" + (size - 1), REPEATS);
        trial.page("list by a rare label", "machines?label=rare=yes", REPEATS);
        trial.page(
                "list by a rare label, a common one and state",
                "machines?label=tier=web&label=rare=yes&state=running",
                REPEATS);
        trial.page("list by request", "machines?request=few-0", 1);
        trial.page("last page of a request's items", "requests/many/items?after=" + (size - 2), 1);
        trial.allPages("page through N machines", "machines", size + REPEATS);
        trial.allPages("page through N items", "requests/many/items", size);
        trial.command("`berth status` of N", 0, ": " + (size + REPEATS) + " running", "status");
        trial.command("`berth status --label`", 0, ": " + REPEATS + " running", "status", "--label", "rare=yes");
        trial.command("`berth request` of N", 0, size + " machines", "request", "many");

        trial.run("remove one by request", trial.op("remove-machines", "request", "few-0"), 1);
        trial.run(
                "remove two by labels",
                trial.op("remove-machines", "labels", Map.of("tier", "web", "rare", "yes")),
                REPEATS - 1);
        trial.run("refresh N", trial.op("refresh"), size);
        trial.run("remove N/2 by label", trial.op("remove-machines", "labels", Map.of("half", "first")), half);
        trial.page("first page, just after that", "machines", size - half);
        List<String> rest = names("", half, size);
        trial.run("unprotect N/2", trial.op("unprotect", "machines", rest), rest.size());
        trial.run("remove N/2 by id", trial.op("remove-machines", "machines", rest), rest.size());
    }

    private static void containers(Trial trial) {
        trial.api.run(trial.add(Map.of()), 1);
        trial.run("add N to one host", trial.add(Map.of("count", trial.size, "placement", "lxd:0")), trial.size);
        trial.repeat("add one to that host", number -> trial.add(Map.of("placement", "lxd:0")), 1);
        trial.repeat("remove one", number -> trial.op("remove-machines", "machines", List.of("0/lxd/" + number)), 1);
        verify(trial.finish("be refused the host's removal", trial.op("remove-machines", "machines", List.of("0")), 1)
                        .counts()
                        .failed()
                == 1);
        trial.run(
                "remove the host with its N", trial.op("remove-machines", "machines", List.of("0"), "force", true), 1);
        trial.api.checkRunning(trial.model, 0);
    }

    private static void failures(Trial trial) {
        int size = trial.size;
        Summary summary =
                trial.finish("add N, of which half fail", trial.add(Map.of("count", size), "id", "many"), size);
        int failed = summary.counts().failed();
        trial.api.checkCount(trial.model, "failed", failed);
        trial.get("read its summary", "requests/many");
        trial.page("list failed items", "requests/many/items?state=failed", failed);
        trial.page("list failed machines", "machines?state=failed", failed);
        trial.finish("retry N/2", trial.op("retry", "request", "many"), failed);
        trial.finish("add N atomically, which is undone", trial.add(Map.of("count", size), "atomic", true), size);
        trial.finish("add N to a missing host", trial.add(Map.of("count", size, "placement", "lxd:9999999")), size);
        destroy(trial);
    }

    private static void cancel(Trial trial) {
        var slow = trial.api.submit(trial.add(Map.of("count", trial.size), "id", "slow"));
        trial.await("a pending machine", () -> trial.api.count(trial.model, "pending") > 0);
        trial.run("cancel N", trial.op("cancel", "request", "slow"), 0);
        verify(Json.read(slow.await(), Summary.class).counts().failed() == trial.size);
        Summary late = trial.finish(
                "add N, which time out after 1 s", trial.add(Map.of("count", trial.size), "timeout", "1s"), trial.size);
        verify(late.counts().failed() == trial.size);
    }

    private static void leases(Trial trial) {
        trial.run("add N on a lease", trial.add(Map.of("count", trial.size), "id", "many", "ttl", "1h"), trial.size);
        trial.api.run(trial.add(Map.of(), "id", "one", "ttl", "1h"), 1);
        trial.repeat("renew another lease", number -> trial.op("renew", "request", "one", "ttl", "2h"), 1);
        trial.run("renew N", trial.op("renew", "request", "many", "ttl", "2h"), trial.size);
        trial.time("renew N for 1 s, and see them expire", () -> {
            trial.api.submit(trial.op("renew", "request", "many", "ttl", "1s")).await();
            trial.await(
                    "expiry",
                    () -> trial.api.count(trial.model, "running") == 1
                            && trial.api.count(trial.model, "removing") == 0);
        });
    }

    private static void units(Trial trial) {
        int size = trial.size;
        int half = size / 2;
        trial.api.run(trial.add(Map.of("count", half)), half);
        trial.run(
                "add N, half of them on spare machines",
                trial.op("add-units", "application", "web", "count", size),
                size);
        trial.repeat("scale out by one", number -> trial.op("scale", "application", "web", "delta", 1), 1);
        trial.repeat("scale in by one", number -> trial.op("scale", "application", "web", "delta", -1), 1);
        trial.page("list an application with its N units", "applications", 1);
        trial.page("list it without them", "applications?units=0", 1);
        trial.command("`berth status --state failed`", 0, "no machines", "status", "--state", "failed");
        trial.run("scale in by N/2", trial.op("scale", "application", "web", "units", half), size - half);
        trial.run("scale out by N/2", trial.op("scale", "application", "web", "units", size), size - half);
        trial.run("remove N/2 by name", trial.op("remove-units", "units", names("web/", 0, half)), half);
        trial.run("remove an application of N/2", trial.op("remove-application", "application", "web"), size - half);
    }

    private static void stacks(Trial trial) {
        int size = trial.size - 1;
        String large = "applications: {web: {num_units: %d, constraints: mem=2G}}";
        trial.run("apply N", trial.op("apply", "stack", "large", "bundle", large.formatted(size - 1)), size);
        trial.run(
                "plan N, unchanged",
                trial.op("apply", "stack", "large", "bundle", large.formatted(size - 1), "dryRun", true),
                size);
        trial.run(
                "apply N and one more", trial.op("apply", "stack", "large", "bundle", large.formatted(size)), size + 1);
        trial.repeat(
                "apply a small stack",
                number -> trial.op("apply", "stack", "small", "bundle", "applications: {db: {num_units: 1}}"),
                2);
        trial.repeat("refresh it", number -> trial.op("refresh", "stack", "small"), 1);
        trial.run("destroy it", trial.op("destroy-stack", "stack", "small"), 2);
        trial.run("destroy N", trial.op("destroy-stack", "stack", "large"), size + 1);
    }

    /** Nothing is alike here: each machine has its own request, label and constraints. */
    private static void requests(Trial trial) {
        int size = trial.size;
        trial.runEach(
                "add N, all different, one a request",
                size,
                number -> trial.add(
                        Map.of(
                                "constraints",
                                "mem=" + (1024 + number) + "M",
                                "labels",
                                Map.of("tier", "web", "job", "" + number)),
                        "id",
                        "r" + number));
        trial.finish("fail one", trial.add(Map.of("placement", "lxd:9999999")), 1);
        trial.page("list requests", "requests", size + 2);
        trial.page("list requests by a rare state", "requests?state=failed", 1);
        trial.page("list requests by a state that all have left", "requests?state=running", 0);
        trial.page("list requests by id", "requests?request=r0", 1);
        trial.command("`berth requests`", 0, "r" + (size - 1), "requests");
        trial.repeat(
                "remove one by labels",
                number -> trial.op("remove-machines", "labels", Map.of("tier", "web", "job", "" + number)),
                1);
        trial.repeat(
                "add a unit that fits no spare machine",
                number -> trial.op("add-units", "application", "db", "constraints", "cores=64"),
                1);
        trial.repeat("add a unit that fits any", number -> trial.op("add-units", "application", "web"), 1);
        trial.run(
                "add N/2 units to spare machines",
                trial.op("add-units", "application", "web", "count", size / 2),
                size / 2);
        destroy(trial);
    }

    private static void models(Trial trial) {
        List<String> models = names(trial.model + "-", 0, trial.size);
        trial.runEach(
                "add N", trial.size, number -> trial.op("add-model", "model", models.get(number), "provider", Api.SIM));
        int tenth = Math.max(1, trial.size / 10);
        trial.runEach(
                "add a machine to each of N/10", tenth, number -> trial.add(Map.of(), "model", models.get(number)));
        trial.repeat("add one machine", number -> trial.add(Map.of()), 1);
        trial.get("list models", "/v1/models");
        trial.get("read the metrics", "/metrics");
        trial.command("`berth status`", 0, ": " + REPEATS + " running", "status");
        trial.command("`berth models` of N", 0, models.get(trial.size - 1), "models");
        trial.runEach("destroy N/10", tenth, number -> trial.op("destroy-model", "model", models.get(number)));
    }

    private static void destroy(Trial trial) {
        int machines = trial.api.count(trial.model, "running") + trial.api.count(trial.model, "failed");
        trial.run("destroy a model of N", trial.op("destroy-model"), machines);
    }

    private static List<String> names(String prefix, int from, int to) {
        return IntStream.range(from, to).mapToObj(number -> prefix + number).toList();
    }
}
