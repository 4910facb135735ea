package dev.berth.ops.chaos;

import dev.berth.ops.bench.Workshop;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "ops/chaos",
        description =
                "Runs three brokers, three workers and two gateways under load and faults, and checks the provider's own records.",
        showDefaultValues = true,
        subcommands = {Failover.class, LimitTrials.class, Overload.class})
public final class Chaos implements Callable<Integer> {
    @Option(names = "--seed", paramLabel = "N", description = "Picks the requests and the faults.")
    private long seed = 1;

    @Option(names = "--faults", paramLabel = "N", description = "Go on until there have been this many faults,")
    private int faults = 50;

    @Option(names = "--machines", paramLabel = "N", description = "and this many machines have been made.")
    private int machines = 100_000;

    @Option(
            names = "--lxd",
            paramLabel = "SOCKET",
            description = "Use this LXD, and its image busybox, in place of the stand-in Docker engine.")
    private @Nullable Path lxd;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        // Also those that are paused, which would not hear a gentler signal.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
        System.exit(new CommandLine(new Chaos()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        try (Workshop workshop = new Workshop();
                Provider provider = lxd == null ? new StandInEngine(seed) : new RealLxd(lxd);
                Fleet fleet = new Fleet(workshop, new Fleet.Shape(3, 3, 2, true), provider.settings());
                Answers answers = new Answers(fleet.brokers().client())) {
            Journal.note("the fleet is ready; the seed is %d", seed);
            Load load = new Load(fleet.front(), answers, provider.pace(), seed);
            try {
                Nemesis nemesis = new Nemesis(fleet, seed);
                // The faults are spread over the machines, so that no part of the load is spared.
                while (!load.hasFailed() && (nemesis.faults() < faults || load.made() < machines)) {
                    nemesis.round();
                    Journal.note("all are up again, with %,d machines made", load.made());
                    load.awaitMade(Math.min(machines, (long) machines * nemesis.faults() / Math.max(1, faults)));
                }
                Journal.note("the faults are over; waiting for the last requests");
                List<Job> jobs = load.finish();
                Audit audit = Audit.onceSwept(jobs, provider);
                Verdict verdict = new Verdict();
                verdict.tell("faults", nemesis.tally());
                verdict.tell("requests accepted", load.accepted());
                audit.report(verdict);
                verdict.none("requests answered in two ways", answers.contradictions());
                verdict.none(
                        "gateways that disagree with the provider",
                        audit.disagreements(fleet.gateways(), load.models()));
                verdict.none("processes that stopped by themselves", fleet.crashes());
                return verdict.status(workshop);
            } finally {
                if (lxd != null) {
                    load.destroyModels();
                }
            }
        }
    }
}
