package dev.berth.cli.report;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One request's summary, for a person: a line for each success, the outcome, and the failures by cause. */
public final class SummaryReport {
    static final String SIMULATED = "simulated: no real machines are created";

    private SummaryReport() {}

    public static void print(Console console, Summary summary, Stream<Item> items) {
        List<String> successes = items.filter(item -> item.state() == Item.State.SUCCEEDED)
                .flatMap(item -> success(summary, item).stream())
                .toList();
        successes.forEach(console::line);
        boolean saidByItsItem = summary.state() == RequestState.SUCCEEDED
                && successes.size() == 1
                && verb(summary).isPresent();
        if (!saidByItsItem) {
            console.line(summary.message());
        }
        summary.errors().forEach(error -> cause(console, summary, error));
        footer(console, summary);
    }

    static void footer(Console console, Summary summary) {
        summary.notices().forEach(notice -> console.line("note: " + notice));
        if (summary.expiresAt() != null) {
            console.line("leased until " + Times.moment(summary.expiresAt()));
        }
        console.line((summary.dryRun() ? "dry run " : "request ") + summary.id() + " in model " + summary.model() + ": "
                + summary.state() + progress(summary) + (summary.simulated() ? " (" + SIMULATED + ")" : ""));
    }

    static void cause(Console console, Summary summary, ErrorGroup error) {
        String place = error.at() == null ? "" : error.at() + ": ";
        List<String> details = new ArrayList<>(List.of(error.code().toString()));
        if (summary.counts().total() > 1 && !error.items().isEmpty()) {
            int more = error.count() - error.items().size();
            details.add((error.count() == 1 ? "item " : "items ")
                    + Spelling.list(error.items().toArray())
                    + (more > 0 ? " and " + more + " more" : ""));
        }
        // A rejected request's message is often its only error's.
        String words =
                error.message().equals(summary.message()) && place.isEmpty() ? "" : place + error.message() + " ";
        console.line("  " + (error.count() > 1 ? error.count() + " × " : "") + words + "[" + String.join("; ", details)
                + "]");
        if (error.hint() != null) {
            console.line("    " + error.hint());
        }
    }

    private static Optional<String> success(Summary summary, Item item) {
        Optional<String> machine = Optional.ofNullable(item.machine()).map(MachineId::describe);
        Optional<String> subject = item.unit() == null
                ? machine
                : Optional.of("unit " + item.unit()
                        + machine.map(host -> " on " + host).orElse(""));
        return subject.map(what -> verb(summary).map(verb -> verb + " " + what).orElse(what));
    }

    /** Empty for an op whose items may go either way: the summary's message then says which. */
    private static Optional<String> verb(Summary summary) {
        return switch (summary.op()) {
            case "add-machines" -> Optional.of(summary.dryRun() ? "would create" : "created");
            case "renew" -> Optional.of(summary.dryRun() ? "would renew" : "renewed");
            case "add-units" -> Optional.of(summary.dryRun() ? "would add" : "added");
            case "remove-machines", "remove-units", "remove-application", "destroy-model" ->
                Optional.of(summary.dryRun() ? "would remove" : "removed");
            default -> Optional.empty();
        };
    }

    private static String progress(Summary summary) {
        Counts counts = summary.counts();
        return counts.pending() == 0
                ? ""
                : ", " + counts.pending() + " of " + Spelling.count(counts.total(), "item") + " pending";
    }
}
