package dev.berth.cli.report;

import dev.berth.cli.client.Reply;
import dev.berth.gateway.gather.Causes;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Spelling;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Many requests' replies, for a person: one count of outcomes, and one list of failures by cause. */
public final class BatchReport {
    private static final int SAMPLES = 3;
    private static final int MOST_CAUSES = 20;
    private static final Item NO_ITEM =
            new Item(0, Item.State.FAILED, null, null, null, null, null, null, null, null, null, null);

    private static final class Cause {
        private final Fault first;
        private final Set<String> requests = new LinkedHashSet<>();
        private long count;

        Cause(Fault first) {
            this.first = first;
        }
    }

    private final Map<String, Integer> states = new TreeMap<>();
    private final Map<String, Cause> causes = new LinkedHashMap<>();
    private final Set<String> notices = new LinkedHashSet<>();
    private int requests;
    private long succeeded;
    private long failed;
    private long pending;
    private boolean simulated;
    private boolean dryRun;

    public void add(Reply reply) {
        requests++;
        if (reply instanceof Reply.Summarized summarized) {
            add(summarized.summary());
        } else if (reply instanceof Reply.Refused refused) {
            states.merge("refused", 1, Integer::sum);
            Problem problem = refused.problem();
            // These are about the request itself, and name it.
            count(problem.code().toString(), problem.fault(), 1, String.valueOf(problem.id()));
        }
    }

    private void add(Summary summary) {
        states.merge(summary.state().toString(), 1, Integer::sum);
        succeeded += summary.counts().succeeded();
        failed += summary.counts().failed();
        pending += summary.counts().pending();
        simulated |= summary.simulated();
        dryRun |= summary.dryRun();
        notices.addAll(summary.notices());
        for (ErrorGroup error : summary.errors()) {
            Fault fault = new Fault(error.code(), error.message(), error.hint(), error.field(), null);
            Item sample = summary.items().stream()
                    .filter(item -> error.items().contains(item.index()))
                    .findFirst()
                    .orElse(NO_ITEM);
            count(Causes.of(sample, fault), fault, error.count(), summary.id());
        }
    }

    public void print(Console console) {
        String outcomes = states.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .map(state -> state.getValue() + " " + state.getKey())
                .collect(Collectors.joining(", "));
        console.line((dryRun ? "dry run of " : "") + Spelling.count(requests, "request") + ": " + outcomes
                + (simulated ? " (" + SummaryReport.SIMULATED + ")" : ""));
        if (succeeded + failed + pending > 0) {
            console.line(Spelling.count(succeeded + failed + pending, "item") + ": " + succeeded + " succeeded, "
                    + failed + " failed" + (pending > 0 ? ", " + pending + " pending" : ""));
        }
        causes.values().stream()
                .sorted(Comparator.comparingLong((Cause cause) -> cause.count).reversed())
                .limit(MOST_CAUSES)
                .forEach(cause -> print(console, cause));
        if (causes.size() > MOST_CAUSES) {
            console.line("  and " + (causes.size() - MOST_CAUSES) + " more causes; --format json shows all");
        }
        notices.stream().limit(MOST_CAUSES).forEach(notice -> console.line("note: " + notice));
    }

    private static void print(Console console, Cause cause) {
        int more = cause.requests.size() - SAMPLES;
        console.line("  " + cause.count + " × " + cause.first.message() + " [" + cause.first.code() + "]");
        console.line(
                "    in " + Spelling.list(cause.requests.stream().limit(SAMPLES).toArray())
                        + (more > 0 ? " and " + more + " more" : ""));
        if (cause.first.hint() != null) {
            console.line("    " + cause.first.hint());
        }
    }

    private void count(String key, Fault fault, int times, String request) {
        Cause cause = causes.computeIfAbsent(key, first -> new Cause(fault));
        cause.count += times;
        cause.requests.add(request);
    }
}
