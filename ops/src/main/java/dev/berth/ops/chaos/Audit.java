package dev.berth.ops.chaos;

import com.google.common.base.Stopwatch;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.client.MachineFilter;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.text.Durations;
import dev.berth.worker.decider.run.Abandoned;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds what the senders were told against what the provider has. */
record Audit(List<Job> jobs, List<Provider.Instance> records, int leftAtFirst, Duration waited) {
    /** A create that lands after its machine was removed may stay until its token is swept. */
    private static final Duration SWEEP_PATIENCE =
            Duration.ofMillis(Abandoned.SETTLE_MILLIS).plusMinutes(1);

    /** Waits for leftovers to be removed, if there are any, for as long as Berth says that it may take. */
    static Audit onceSwept(List<Job> jobs, Provider provider) {
        Stopwatch clock = Stopwatch.createStarted();
        Audit audit = new Audit(jobs, provider.records(), 0, Duration.ZERO);
        List<String> left = audit.leaks();
        if (!left.isEmpty() && audit.lost().isEmpty() && audit.wrong().isEmpty()) {
            Journal.note(
                    "so far: %d duplicates, %d missing",
                    audit.duplicates().size(), audit.missing().size());
            Journal.note(
                    "waiting up to %s for the sweep of %d leftovers, such as %s",
                    Durations.format(SWEEP_PATIENCE), left.size(), left.get(0));
            while (!audit.leaks().isEmpty() && clock.elapsed().compareTo(SWEEP_PATIENCE) < 0) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2));
                audit = new Audit(jobs, provider.records(), left.size(), clock.elapsed());
            }
        }
        return audit;
    }

    void report(Verdict verdict) {
        long machines =
                records.stream().map(Provider.Instance::machine).distinct().count();
        verdict.tell(
                "machines in the provider's records", machines + ", of which " + kept().size() + " should be running");
        verdict.tell(
                "made again after removal, and removed again",
                records.size()
                        - records.stream()
                                .map(Provider.Instance::token)
                                .distinct()
                                .count());
        verdict.tell(
                "left for the sweep at the end",
                leftAtFirst + (leftAtFirst == 0 ? "" : ", waited for " + waited.toSeconds() + " s"));
        verdict.none("lost requests", lost());
        verdict.none("wrong answers", wrong());
        verdict.none("duplicates", duplicates());
        verdict.none("leaks", leaks());
        verdict.none("reported as made, and not running", missing());
    }

    List<String> lost() {
        return jobs.stream().map(Job::lost).filter(Objects::nonNull).toList();
    }

    List<String> wrong() {
        return jobs.stream().map(Job::wrong).filter(Objects::nonNull).toList();
    }

    /** A job that ever got more machines than it asked for, or a machine that ever had two tokens or has two instances. */
    List<String> duplicates() {
        SetMultimap<String, String> machinesOfJob = HashMultimap.create();
        SetMultimap<String, String> tokensOfMachine = HashMultimap.create();
        Multiset<String> live = HashMultiset.create();
        for (Provider.Instance instance : records) {
            machinesOfJob.put(instance.job(), instance.machine());
            tokensOfMachine.put(instance.machine(), instance.token());
            live.add(instance.machine(), instance.state() == Provider.State.DELETED ? 0 : 1);
        }
        return Stream.concat(
                        jobs.stream()
                                .filter(job -> machinesOfJob.get(job.id()).size() > job.asked())
                                .map(Job::id),
                        tokensOfMachine.keySet().stream()
                                .filter(machine -> tokensOfMachine.get(machine).size() > 1 || live.count(machine) > 1))
                .toList();
    }

    List<String> leaks() {
        Set<String> kept = kept();
        return records.stream()
                .filter(each -> each.state() != Provider.State.DELETED && !kept.contains(each.name()))
                .map(each -> each.name() + " of " + each.job())
                .toList();
    }

    /** Not running, or deleted at some time, whatever has its name now. */
    List<String> missing() {
        Set<String> missing = kept();
        Map<Boolean, Set<String>> running = records.stream()
                .collect(Collectors.partitioningBy(
                        each -> each.state() == Provider.State.RUNNING,
                        Collectors.mapping(Provider.Instance::name, Collectors.toSet())));
        missing.removeAll(Sets.difference(running.getOrDefault(true, Set.of()), running.getOrDefault(false, Set.of())));
        return List.copyOf(missing);
    }

    /** Each gateway whose inventory does not show exactly the instances that should be running. */
    List<String> disagreements(List<Node> gateways, List<String> models) {
        MachineFilter running = new MachineFilter(Map.of(), null, MachineState.RUNNING);
        return gateways.stream()
                .filter(gateway -> !kept().equals(new Front(List.of(gateway))
                        .call(client -> models.stream()
                                .flatMap(model -> client.machines(model, running))
                                .map(MachineView::instanceId)
                                .collect(Collectors.toSet()))))
                .map(Node::toString)
                .toList();
    }

    private Set<String> kept() {
        return jobs.stream().flatMap(job -> job.kept().stream()).collect(Collectors.toCollection(HashSet::new));
    }
}
