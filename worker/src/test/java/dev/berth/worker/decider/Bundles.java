package dev.berth.worker.decider;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.summary.Change;
import dev.berth.schemas.summary.StepKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Sends a fleet the requests of one stack, as one manager. */
record Bundles(MemoryFleet fleet, String stack, String manager) {
    Feed.Report send(String bundle, String... flags) {
        ObjectNode request = JsonNodeFactory.instance
                .objectNode()
                .put("op", "apply")
                .put("stack", stack)
                .put("manager", manager);
        Arrays.stream(flags).forEach(flag -> request.put(flag, true));
        return fleet.send(request.put("source", "site.yaml").put("bundle", bundle));
    }

    Feed.Report apply(String bundle, String... flags) {
        return fleet.finish(send(bundle, flags));
    }

    Feed.Report plan(String bundle) {
        return apply(bundle, "dryRun");
    }

    Feed.Report destroy() {
        return fleet.run("'op':'destroy-stack','stack':'" + stack + "'");
    }

    /** Each item that is not unchanged, as "STEP TYPE:NAME", with the fields that force a replacement. */
    static List<String> steps(Feed.Report report) {
        return report.items.values().stream()
                .filter(item -> item.step() != null && item.step() != StepKind.SAME)
                .map(item -> item.step() + " " + item.urn().split(":", 5)[4]
                        + requireNonNullElse(item.changes(), List.<Change>of()).stream()
                                .filter(Change::replaces)
                                .map(change -> " " + change.field())
                                .collect(Collectors.joining()))
                .toList();
    }
}
