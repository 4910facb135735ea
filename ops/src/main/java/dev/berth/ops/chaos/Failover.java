package dev.berth.ops.chaos;

import static com.google.common.base.Verify.verify;

import dev.berth.ops.bench.Workshop;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "failover",
        description = "Times how long models go unserved after a process is lost, at default settings.",
        showDefaultValues = true)
final class Failover implements Callable<Integer> {
    private static final Map<String, String> SIM = Map.of("type", "sim");
    /** Enough that each of the 12 partitions is likely to have one. */
    private static final int MODELS = 24;

    private static final Duration LOAD_BEFORE = Duration.ofSeconds(3);
    /** Longer than any transaction of a worker that is running. */
    private static final Duration STUCK = Duration.ofMillis(300);

    private static final int FREEZES = 30;

    @Option(names = "--rounds", paramLabel = "N", description = "Times to try each kind of loss.")
    private int rounds = 3;

    @Option(names = "--only", paramLabel = "workers|standalone", description = "Leave the other out.")
    private @Nullable String only;

    private final Verdict verdict = new Verdict();

    @Override
    public Integer call() throws Exception {
        try (Workshop workshop = new Workshop()) {
            if (!"standalone".equals(only)) {
                loseWorkers(workshop);
            }
            if (!"workers".equals(only)) {
                killStandalone(workshop);
            }
            return verdict.status(workshop);
        }
    }

    private void loseWorkers(Workshop workshop) throws Exception {
        try (Fleet fleet = new Fleet(workshop, new Fleet.Shape(1, 2, 1, false), SIM);
                Traffic traffic = new Traffic(fleet.front(), MODELS, 10, Duration.ofMillis(100))) {
            for (int round = 0; round < 2 * rounds; round++) {
                // In turns, so that the one to go has all the work that the other has not yet taken back.
                Node victim = fleet.workers().get(round % 2);
                fleet.workers().forEach(Node::awaitReady);
                Thread.sleep(LOAD_BEFORE.toMillis());
                if (round < rounds) {
                    long lostAt = freezeInTransaction(victim, fleet.brokers());
                    victim.kill();
                    report("SIGKILL of a worker in a transaction", traffic.secondsUntilServed(lostAt), 15);
                } else {
                    long toldAt = System.nanoTime();
                    victim.terminate();
                    // Until it has gone, it may be the one that serves.
                    long goneAt = System.nanoTime();
                    report("SIGTERM of a worker", (goneAt - toldAt) / 1e9 + traffic.secondsUntilServed(goneAt), 3);
                }
                victim.start();
            }
        }
    }

    private void killStandalone(Workshop workshop) throws Exception {
        try (Node standalone = new Servers(workshop, Map.of("providers", Map.of("trial", SIM)), "").standalone();
                Traffic traffic = new Traffic(new Front(List.of(standalone)), 8, 200, Duration.ZERO)) {
            for (int round = 0; round < rounds; round++) {
                Thread.sleep(LOAD_BEFORE.toMillis());
                standalone.kill();
                long restartedAt = System.nanoTime();
                standalone.start();
                new Front(List.of(standalone))
                        .succeed(Front.request(
                                "default", "round-" + round, "add-machines", Map.of("machines", List.of(Map.of()))));
                report("restart of standalone after SIGKILL", (System.nanoTime() - restartedAt) / 1e9, 10);
                // What the kill cut short must end too.
                traffic.secondsUntilServed(restartedAt);
            }
        }
    }

    /** Pauses the worker until it is caught with a transaction open, and returns when that was. */
    private static long freezeInTransaction(Node worker, Brokers brokers) throws Exception {
        for (int tries = 1; ; tries++) {
            long frozenAt = System.nanoTime();
            worker.pause();
            Thread.sleep(STUCK.toMillis());
            if (brokers.hasTransactionOlderThan(STUCK)) {
                return frozenAt;
            }
            worker.resume();
            verify(tries < FREEZES, "%s was never caught in a transaction", worker);
            Thread.sleep(STUCK.toMillis());
        }
    }

    private void report(String loss, double seconds, int goal) {
        verdict.check(
                loss,
                String.format(Locale.ROOT, "served again in %.1f s (goal: %d s)", seconds, goal),
                seconds <= goal);
    }
}
