package dev.berth.ops.bench;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ops/bench", description = "Times berth standalone, from sending a request to its final summary.")
public final class Bench implements Callable<Integer> {
    private static final List<Scenario> SCENARIOS = List.of(
            new Batch(),
            new OneAtATime(),
            new Units(),
            Stacks.OF_MACHINES,
            Stacks.OF_UNITS,
            new HttpRequests(),
            new NdjsonRequests(),
            new KafkaRequests(),
            new CliRequests(),
            new LxdContainers(),
            new DockerContainers());

    @Parameters(
            paramLabel = "SCENARIO",
            completionCandidates = ScenarioNames.class,
            description = "Any of ${COMPLETION-CANDIDATES}. By default, all.")
    private List<String> chosen = new ArrayList<>();

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Warm runs after the cold one (default: ${DEFAULT-VALUE}).")
    private int warmRuns = 3;

    @Option(names = "--size", paramLabel = "N", description = "Items in a run, instead of each scenario's own number.")
    private @Nullable Integer size;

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

    static final class ScenarioNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return SCENARIOS.stream().map(Scenario::name).iterator();
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Scenario> scenarios =
                chosen.isEmpty() ? SCENARIOS : chosen.stream().map(this::find).toList();
        System.out.println(Table.heading());
        boolean skippedChosen = false;
        for (Scenario scenario : scenarios) {
            Optional<String> obstacle = scenario.obstacle();
            if (obstacle.isPresent()) {
                System.err.println(scenario.name() + " skipped: " + obstacle.get());
                skippedChosen |= !chosen.isEmpty();
            } else {
                measure(scenario, requireNonNullElse(size, scenario.size()));
            }
        }
        return skippedChosen ? 1 : 0;
    }

    /** Each scenario has a server of its own, so that its first run is cold and no other's data is in the way. */
    private void measure(Scenario scenario, int items) throws Exception {
        try (Standalone berth = Standalone.start(scenario.provider())) {
            List<Figure> cold = repeat(scenario, items, berth, 1, "cold").get(0);
            List<List<Figure>> warm = repeat(scenario, items, berth, warmRuns, "warm");
            Table.rows(scenario.name(), items, cold, warm).forEach(System.out::println);
            berth.discardOnClose();
        }
    }

    private List<List<Figure>> repeat(Scenario scenario, int items, Standalone berth, int times, String phase)
            throws Exception {
        if (profiles != null) {
            berth.diagnose("JFR.start", "name=" + phase, "settings=profile");
        }
        List<List<Figure>> runs = new ArrayList<>();
        for (int run = 0; run < times; run++) {
            runs.add(scenario.run(berth, items));
        }
        if (profiles != null) {
            Path file = Files.createDirectories(profiles).resolve(scenario.name() + "-" + phase + ".jfr");
            berth.diagnose("JFR.stop", "name=" + phase, "filename=" + file.toAbsolutePath());
        }
        return runs;
    }

    private Scenario find(String name) {
        return SCENARIOS.stream()
                .filter(scenario -> scenario.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new CommandLine.ParameterException(
                        new CommandLine(new Bench()), "unknown scenario \"" + name + "\""));
    }
}
