package dev.berth.worker.decider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The results topic as a reader folds it, checking the order that readers rely on. */
public final class Feed {
    public final Map<String, Result> latest = new LinkedHashMap<>();
    final List<Result.Resubmitted> verdicts = new ArrayList<>();
    private final Map<Long, Report> runs = new LinkedHashMap<>();
    private final Map<String, Report> byId = new HashMap<>();
    int machineRecords;

    /** One run as published so far. */
    static final class Report {
        Result.RequestChanged status;
        final SortedMap<Integer, Item> items = new TreeMap<>();

        RequestState state() {
            return status.state();
        }

        List<String> machines() {
            return succeeded().map(item -> String.valueOf(item.machine())).toList();
        }

        List<String> units() {
            return succeeded().map(item -> item.unit() + "@" + item.machine()).toList();
        }

        List<Fault> faults() {
            return Stream.concat(
                            status.errors().stream(),
                            items.values().stream().map(Item::error).filter(Objects::nonNull))
                    .toList();
        }

        List<ErrorCode> codes() {
            return faults().stream().map(Fault::code).toList();
        }

        Stream<Item> succeeded() {
            return items.values().stream().filter(item -> item.error() == null);
        }
    }

    public void accept(String key, Result result) {
        if (result == null) {
            latest.remove(key);
            return;
        }
        latest.put(key, result);
        if (result instanceof Result.RequestChanged status) {
            Report report = open(status.run());
            report.status = status;
            byId.put(status.id(), report);
            if (status.state().isFinal()) {
                assertThat(report.items.size()).as("items of %s", status).isEqualTo(status.total());
            }
        } else if (result instanceof Result.ItemsEnded chunk) {
            Report report = open(chunk.run());
            chunk.items()
                    .forEach(item -> assertThat(report.items.put(item.index(), item))
                            .as("a second result")
                            .isNull());
        } else if (result instanceof Result.Resubmitted verdict) {
            verdicts.add(verdict);
        } else if (result instanceof Result.MachineChanged) {
            machineRecords++;
        }
    }

    Report report(String id) {
        return byId.get(id);
    }

    Collection<Report> reports() {
        return runs.values();
    }

    List<Report> reportsOf(String op) {
        return reports().stream()
                .filter(report -> report.status.op().equals(op))
                .toList();
    }

    List<MachineView> machines() {
        return latest.values().stream()
                .flatMap(result ->
                        result instanceof Result.MachineChanged changed ? Stream.of(changed.machine()) : Stream.empty())
                .sorted(Comparator.comparing(MachineView::id))
                .toList();
    }

    /** Each machine as "ID STATE". */
    List<String> states() {
        return machines().stream()
                .map(machine -> machine.id() + " " + machine.state())
                .toList();
    }

    List<String> units() {
        return machines().stream()
                .flatMap(machine -> machine.units().stream().map(unit -> unit + "@" + machine.id()))
                .sorted()
                .toList();
    }

    MachineView machine(String id) {
        return ((Result.MachineChanged) latest.get("machine/m/" + id)).machine();
    }

    ApplicationView application(String name) {
        Result result = latest.get("application/m/" + name);
        return result == null ? null : ((Result.ApplicationChanged) result).application();
    }

    private Report open(long run) {
        Report report = runs.computeIfAbsent(run, absent -> new Report());
        assertThat(report.status == null || !report.state().isFinal())
                .as("run %d has not ended", run)
                .isTrue();
        return report;
    }
}
