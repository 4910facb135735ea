package dev.berth.cli.report;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A plan, an apply or a refresh, for a person. */
public final class StackReport {
    private StackReport() {}

    public static boolean suits(Summary summary) {
        return summary.stack() != null || summary.op().equals("refresh");
    }

    public static void print(Console console, Summary summary, Stream<Item> items) {
        printBody(console, summary, items);
        SummaryReport.footer(console, summary);
    }

    /** All but the notes and the line about the request. */
    public static void printBody(Console console, Summary summary, Stream<Item> items) {
        boolean rejected = summary.state() == RequestState.REJECTED;
        if (rejected && summary.counts().total() == 0) {
            faults(console, summary);
            return;
        }
        List<Item> shown = items.filter(item -> Diff.shows(item) || item.drift() != null)
                .sorted(Comparator.comparingInt(Item::index))
                .toList();
        if (summary.revision() != null) {
            console.line("stack " + summary.stack() + " in model " + summary.model() + ", at revision "
                    + summary.revision());
        }
        new Diff(console, !summary.dryRun() && !rejected)
                .print(shown.stream().filter(Diff::shows).toList());
        shown.forEach(item -> drift(console, item));
        if (rejected) {
            faults(console, summary);
            return;
        }
        console.line(Colour.BOLD, summary.message());
        summary.errors().forEach(error -> SummaryReport.cause(console, summary, error));
        if (shown.stream().anyMatch(item -> item.drift() != null)) {
            console.line("note: nothing was reverted; the next apply repairs a stack's machines");
        }
    }

    private static void drift(Console console, Item item) {
        if (item.drift() != null && item.machine() != null) {
            String instance = item.instanceId() == null ? "" : " (" + item.instanceId() + ")";
            console.line(
                    Colour.YELLOW,
                    "  ! " + item.machine().describe() + instance + ": " + String.join(", ", item.drift()));
        }
    }

    /** As a compiler prints them, so that editors can follow the places. */
    private static void faults(Console console, Summary summary) {
        for (ErrorGroup fault : summary.errors()) {
            // A conflict's message keeps the shape that it has in Kubernetes.
            String code = fault.code() == ErrorCode.CONFLICT ? "" : " [" + fault.code() + "]";
            console.line(Colour.RED, (fault.at() == null ? "" : fault.at() + ": ") + fault.message() + code);
            if (fault.hint() != null) {
                console.line("  " + fault.hint());
            }
        }
        console.line(Colour.BOLD, "nothing was changed");
    }
}
