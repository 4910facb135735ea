package dev.berth.ops.bench;

import static dev.berth.ops.bench.Goal.Bound.CEILING;
import static dev.berth.ops.bench.Goal.Bound.TIMES_AS_FAST;
import static dev.berth.ops.bench.Goal.Bound.TIMES_AS_LONG;

import dev.berth.ops.bench.Goal.Source;
import java.util.List;
import java.util.stream.Stream;

/** What Berth aims for on 2 cores. */
final class Goals {
    private static final Source KUBE = peer("kube-apiserver", "objects");

    static final List<Goal> ALL = List.of(
            new Goal("One request for machines of mixed kinds", berth("batch", "machines"), KUBE, TIMES_AS_FAST, 10),
            new Goal("Separate requests, through HTTP", berth("http", "requests"), KUBE, TIMES_AS_FAST, 3),
            new Goal("Separate requests, through Kafka", berth("kafka", "requests"), KUBE, TIMES_AS_FAST, 3),
            new Goal(
                    "One machine on an idle fleet, p50",
                    berth("latency", "p50"),
                    peer("temporal", "p50"),
                    TIMES_AS_LONG,
                    0.5),
            new Goal(
                    "One machine on an idle fleet, p99",
                    berth("latency", "p99"),
                    peer("temporal", "p99"),
                    TIMES_AS_LONG,
                    1),
            stack("apply", 5),
            stack("unchanged apply", 20),
            stack("destroy", 20),
            ceiling("One machine beside a running batch, p99", "busy", "p99", 250),
            besideAMillion("One machine beside a million", "one machine"),
            besideAMillion("One page of a list of a million", "one page"),
            ceiling("Holding a million: live heap", "million", "live heap", 1024),
            ceiling("Holding a million: peak resident memory", "million", "peak resident", 2048),
            ceiling("Holding a million: restart to ready", "million", "restart", 15),
            ceiling("`berth run` on a small file", "commands", "berth run, new folder", 4),
            ceiling("`berth status` against a server", "commands", "berth status", 0.5),
            ceiling("An idle `standalone`: resident memory", "idle", "resident", 500e6 / Daemon.MIB),
            ceiling("An idle `standalone`: share of one core", "idle", "CPU", 3),
            real("lxd", "Real LXD containers", "bare calls", TIMES_AS_LONG, 1.1),
            real("lxd", "Real LXD containers", "lxc launch loop", TIMES_AS_FAST, 2),
            real("docker", "Real Docker containers", "bare calls", TIMES_AS_LONG, 1.1));

    private Goals() {}

    static Stream<Goal> of(Scenario scenario) {
        return ALL.stream().filter(goal -> goal.berth().workload().equals(scenario.name()));
    }

    static boolean compare(Scenario scenario, Peer peer) {
        return of(scenario)
                .map(Goal::other)
                .anyMatch(other -> other != null && other.workload().equals(peer.name()));
    }

    private static Goal stack(String step, double times) {
        return new Goal("A stack: " + step, berth("stack", step), peer("opentofu", step), TIMES_AS_FAST, times);
    }

    private static Goal besideAMillion(String work, String figure) {
        return new Goal(
                work,
                berth("million", figure),
                new Source("empty Berth", "million", figure + ", empty"),
                TIMES_AS_LONG,
                1.2);
    }

    private static Goal real(String scenario, String work, String way, Goal.Bound bound, double times) {
        return new Goal(work, berth(scenario, "Berth"), new Source(way, scenario, way), bound, times);
    }

    private static Goal ceiling(String work, String scenario, String figure, double most) {
        return new Goal(work, berth(scenario, figure), null, CEILING, most);
    }

    private static Source berth(String scenario, String figure) {
        return new Source("Berth", scenario, figure);
    }

    private static Source peer(String name, String figure) {
        return new Source(name, name, figure);
    }
}
