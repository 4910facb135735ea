package dev.berth.ops.bench;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ops/bench", description = "Times berth standalone, from sending a request to its final summary.")
public final class Bench implements Callable<Integer> {
    private static final List<Scenario> SCENARIOS = Stream.<Scenario>concat(
                    Stream.of(
                            new Batch(),
                            new HttpRequests(),
                            new KafkaRequests(),
                            new NdjsonRequests(),
                            new CliRequests(),
                            new OneAtATime(),
                            new BesideABatch(),
                            new Units(),
                            Stacks.OF_MACHINES,
                            Stacks.OF_UNITS,
                            new Million(),
                            new Commands(),
                            new Idle(),
                            new LxdContainers(),
                            new DockerContainers()),
                    Shapes.ALL.stream())
            .toList();
    private static final List<Peer> PEERS = List.of(new KubeApiserver(), new Temporal(), new OpenTofu());

    @Parameters(
            paramLabel = "SCENARIO",
            completionCandidates = ScenarioNames.class,
            description = "Any of ${COMPLETION-CANDIDATES}; or growth, for all its shapes. By default, all.")
    private List<String> chosen = new ArrayList<>();

    @Option(names = "--peers", description = "Time the peers too. By default, run only the scenarios that have a goal.")
    private boolean withPeers;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Warm runs after the cold one (default: ${DEFAULT-VALUE}).")
    private int warmRuns = 3;

    @Option(names = "--size", paramLabel = "N", description = "Items in a run, instead of each scenario's own number.")
    private @Nullable Integer size;

    @Option(names = "--one-server", description = "Run all scenarios on one server. It is quicker, but no run is cold.")
    private boolean oneServer;

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            description = "Record the server with Flight Recorder, to DIR/SCENARIO-cold.jfr and -warm.jfr.")
    private @Nullable Path profiles;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final Map<String, Runs> results = new HashMap<>();
    private String heading = "";

    static final class ScenarioNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(SCENARIOS.stream(), PEERS.stream())
                    .map(Workload::name)
                    .iterator();
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Scenario> wanted = chosen.isEmpty()
                ? SCENARIOS.stream()
                        .filter(scenario ->
                                !withPeers || Goals.of(scenario).findAny().isPresent())
                        .toList()
                : chosen.stream()
                        .filter(name ->
                                PEERS.stream().noneMatch(peer -> peer.name().equals(name)))
                        .flatMap(name -> find(name).stream())
                        .toList();
        wanted.forEach(scenario ->
                scenario.obstacle().ifPresent(why -> System.err.println(scenario.name() + " skipped: " + why)));
        List<Scenario> scenarios = wanted.stream()
                .filter(scenario -> scenario.obstacle().isEmpty())
                .toList();

        System.out.printf(
                "Java %s, %d cores, server heap %s%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), Standalone.HEAP);
        for (List<Scenario> together : oneServer ? List.of(scenarios) : Lists.partition(scenarios, 1)) {
            measure(together);
            // Straight after its counterpart, since a machine's speed drifts.
            for (Peer peer : PEERS) {
                if (withPeers
                        && !results.containsKey(peer.name())
                        && together.stream().anyMatch(scenario -> Goals.compare(scenario, peer))) {
                    measure(peer);
                }
            }
        }
        for (Peer peer : PEERS) {
            if (chosen.contains(peer.name()) && !results.containsKey(peer.name())) {
                measure(peer);
            }
        }
        print(
                Goal.HEADING,
                Goals.ALL.stream().flatMap(goal -> goal.row(results).stream()).toList());
        return chosen.isEmpty() || scenarios.equals(wanted) ? 0 : 1;
    }

    private void measure(List<Scenario> scenarios) throws Exception {
        Map<String, Map<String, Object>> providers = new HashMap<>();
        scenarios.forEach(scenario -> providers.putAll(scenario.providers()));
        try (Workshop workshop = new Workshop()) {
            Standalone berth = new Standalone(workshop, providers);
            for (Scenario scenario : scenarios) {
                int items = sizeOf(scenario);
                Callable<List<Figure>> run = () -> scenario.run(berth, items);
                var cold = profiled(berth, scenario.name() + "-cold", 1, run);
                var warm = profiled(berth, scenario.name() + "-warm", warmRunsOf(scenario), run);
                report(scenario.table(), new Runs(scenario.name(), items, cold.get(0), warm));
            }
            workshop.discardOnClose();
        }
    }

    private void measure(Peer peer) throws Exception {
        try (Workshop workshop = new Workshop()) {
            Peer.Started started = peer.start(workshop);
            int items = sizeOf(peer);
            report(
                    RunsTable.INSTANCE,
                    new Runs(
                            peer.name(),
                            items,
                            started.run(items),
                            repeat(warmRunsOf(peer), () -> started.run(items))));
            workshop.discardOnClose();
        }
    }

    private List<List<Figure>> profiled(Standalone berth, String name, int times, Callable<List<Figure>> run)
            throws Exception {
        if (profiles == null || times == 0) {
            return repeat(times, run);
        }

        Path file = Files.createDirectories(profiles).resolve(name + ".jfr").toAbsolutePath();
        berth.diagnose("JFR.start", "name=" + name, "settings=profile");
        List<List<Figure>> runs = repeat(times, run);
        berth.diagnose("JFR.stop", "name=" + name, "filename=" + file);
        return runs;
    }

    private static List<List<Figure>> repeat(int times, Callable<List<Figure>> run) throws Exception {
        List<List<Figure>> runs = new ArrayList<>();
        while (runs.size() < times) {
            runs.add(run.call());
        }
        return runs;
    }

    private int sizeOf(Workload workload) {
        return requireNonNullElse(size, workload.size());
    }

    private int warmRunsOf(Workload workload) {
        return Math.min(warmRuns, workload.mostWarmRuns());
    }

    private void report(Table table, Runs runs) {
        results.put(runs.name(), runs);
        print(table.heading(runs), table.rows(runs));
    }

    private void print(String tableHeading, List<String> rows) {
        if (!rows.isEmpty() && !tableHeading.equals(heading)) {
            heading = tableHeading;
            System.out.println(heading);
        }
        rows.forEach(System.out::println);
    }

    private static List<Scenario> find(String name) {
        return Stream.<Predicate<String>>of(name::equals, other -> other.startsWith(name + "-"))
                .map(matches -> SCENARIOS.stream()
                        .filter(scenario -> matches.test(scenario.name()))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElseThrow(() -> new CommandLine.ParameterException(
                        new CommandLine(new Bench()), "unknown scenario \"" + name + "\""));
    }
}
