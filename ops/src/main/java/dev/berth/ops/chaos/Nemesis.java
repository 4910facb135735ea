package dev.berth.ops.chaos;

import com.google.common.base.VerifyException;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.schemas.text.Spelling;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Strikes in rounds. In each, the brokers, the workers and the gateways all suffer a fault at about the same time. One
 * process of each is down at most, so Kafka keeps its quorum.
 */
final class Nemesis {
    /** How far apart the faults of a round may begin. */
    private static final Duration SPREAD = Duration.ofSeconds(4);

    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);
    /** Past the time-outs of a worker's session, a broker's session and a transaction. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(13);

    private enum Kind {
        SIGKILL,
        SIGSTOP,
        WIPE,
        ROLLING_RESTART
    }

    private static final List<Kind> DECK = List.of(Kind.SIGKILL, Kind.SIGKILL, Kind.SIGSTOP, Kind.SIGSTOP, Kind.WIPE);

    /** Its kinds of fault are dealt like cards, so that it gets all of them. */
    private record Tier(
            String name, List<Node> nodes, Consumer<Node> wipe, Runnable awaitWhole, Random random, Deque<Kind> cards) {
        Tier(String name, List<Node> nodes, Consumer<Node> wipe, Runnable awaitWhole, long seed) {
            this(name, nodes, wipe, awaitWhole, new Random(seed), new ArrayDeque<>());
        }

        /** All tiers roll in the same round, as in an upgrade, once they have been through the deck. */
        Kind deal() {
            if (cards.isEmpty()) {
                List<Kind> shuffled = new ArrayList<>(DECK);
                Collections.shuffle(shuffled, random);
                cards.addAll(shuffled);
                cards.add(Kind.ROLLING_RESTART);
            }
            return cards.remove();
        }
    }

    private final List<Tier> tiers;
    private final Multiset<String> struck = TreeMultiset.create();

    Nemesis(Fleet fleet, long seed) {
        Brokers brokers = fleet.brokers();
        Random seeds = new Random(seed);
        tiers = List.of(
                new Tier("broker", brokers.nodes(), brokers::replaceDisk, brokers::awaitWhole, seeds.nextLong()),
                new Tier("worker", fleet.workers(), Node::wipe, () -> {}, seeds.nextLong()),
                new Tier("gateway", fleet.gateways(), Node::wipe, () -> {}, seeds.nextLong()));
    }

    /** Returns with every process up again. */
    void round() {
        tiers.stream()
                .map(tier ->
                        CompletableFuture.runAsync(() -> harry(tier), task -> new Thread(task, tier.name()).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    synchronized int faults() {
        return struck.size();
    }

    synchronized String tally() {
        return struck.size() + ": "
                + struck.entrySet().stream()
                        .map(each -> each.getCount() + " " + each.getElement())
                        .collect(Collectors.joining(", "));
    }

    private void harry(Tier tier) {
        Kind kind = tier.deal();
        Node chosen = tier.nodes().get(tier.random().nextInt(tier.nodes().size()));
        sleepBetween(Duration.ZERO, SPREAD, tier.random());
        for (Node victim : kind == Kind.ROLLING_RESTART ? tier.nodes() : List.of(chosen)) {
            note(tier, kind, victim);
            strike(tier, kind, victim);
            mend(tier);
        }
    }

    private static void strike(Tier tier, Kind kind, Node victim) {
        switch (kind) {
            case SIGKILL -> {
                victim.kill();
                victim.start();
            }
            case SIGSTOP -> {
                victim.pause();
                sleepBetween(SHORTEST_PAUSE, LONGEST_PAUSE, tier.random());
                victim.resume();
                // What it believed when it was paused must not pass for health.
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
            }
            case WIPE -> {
                victim.kill();
                tier.wipe().accept(victim);
                victim.start();
            }
            case ROLLING_RESTART -> {
                victim.terminate();
                victim.start();
            }
        }
    }

    private static void mend(Tier tier) {
        for (Node node : tier.nodes()) {
            try {
                node.awaitReady();
            } catch (VerifyException notUp) {
                node.revive();
                node.awaitReady();
            }
        }
        tier.awaitWhole().run();
    }

    private synchronized void note(Tier tier, Kind kind, Node victim) {
        String what = Spelling.kebab(kind);
        struck.add(tier.name() + " " + what);
        Journal.note("fault %2d: %-15s %s", struck.size(), what, victim);
    }

    private static void sleepBetween(Duration least, Duration most, Random random) {
        Uninterruptibles.sleepUninterruptibly(
                least.plusMillis(random.nextLong(most.minus(least).toMillis())));
    }
}
