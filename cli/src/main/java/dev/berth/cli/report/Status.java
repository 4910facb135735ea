package dev.berth.cli.report;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.inventory.ModelView;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.text.Spelling;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** One model with its applications and machines, as {@code berth status} shows it. */
public record Status(ModelView model, List<ApplicationView> applications, List<MachineView> machines) {
    public void print(Console console, Instant now) {
        Listings.models(console, List.of(model));
        model.blocks()
                .forEach((level, message) ->
                        console.line("blocked (" + level + ")" + (message.isEmpty() ? "" : ": " + message)));
        if (!applications.isEmpty()) {
            console.line("");
            applicationTable().print(console);
        }
        console.line("");
        if (machines.isEmpty()) {
            console.line("no machines");
            return;
        }
        machineTree(now).print(console);
        console.line("");
        console.line(Spelling.count(machines.size(), "machine") + ": " + totals());
    }

    private Table applicationTable() {
        Table table = new Table("Application", "Units", "Base", "Image", "Constraints", "Managers");
        for (ApplicationView application : applications) {
            table.row(
                    application.name(),
                    application.unitCount(),
                    application.base(),
                    application.image(),
                    Table.pairs(application.constraints()),
                    Table.list(Owners.managers(application.owners())));
            Owners.lines(application.owners()).forEach(line -> table.below("   " + line));
        }
        return table;
    }

    private Table machineTree(Instant now) {
        Set<MachineId> shown = machines.stream().map(MachineView::id).collect(Collectors.toSet());
        Map<Optional<MachineId>, List<MachineView>> byParent = machines.stream()
                .collect(Collectors.groupingBy(machine -> machine.id().parent().filter(shown::contains)));
        Table table = new Table(
                "Machine", "State", "Address", "Instance", "Base", "Zone", "Units", "Lease ends", "Labels", "Managers");
        for (MachineView machine : byParent.getOrDefault(Optional.empty(), List.of())) {
            addBranch(table, machine, "", "", byParent, now);
        }
        return table;
    }

    private static void addBranch(
            Table table,
            MachineView machine,
            String twig,
            String trunk,
            Map<Optional<MachineId>, List<MachineView>> byParent,
            Instant now) {
        Map<String, List<String>> owners = requireNonNullElse(machine.owners(), Map.of());
        table.row(
                twig + machine.id(),
                machine.state() + (machine.protect() ? ", protected" : ""),
                Table.list(machine.addresses()),
                machine.instanceId(),
                machine.base(),
                machine.zone(),
                Table.list(machine.units()),
                machine.expiresAt() == null ? null : Times.until(machine.expiresAt(), now),
                Table.pairs(machine.labels()),
                Table.list(Owners.managers(owners)));
        List<MachineView> containers = byParent.getOrDefault(Optional.of(machine.id()), List.of());
        Iterables.concat(trouble(machine, now), Owners.lines(owners))
                .forEach(line -> table.below(trunk + (containers.isEmpty() ? "   " : "│  ") + line));
        for (int i = 0; i < containers.size(); i++) {
            boolean last = i == containers.size() - 1;
            addBranch(
                    table,
                    containers.get(i),
                    trunk + (last ? "└─ " : "├─ "),
                    trunk + (last ? "   " : "│  "),
                    byParent,
                    now);
        }
    }

    private static List<String> trouble(MachineView machine, Instant now) {
        Fault error = machine.error();
        if (error == null) {
            return List.of();
        }
        String retry = machine.nextTryAt() == null
                ? ""
                : "attempt " + machine.attempt() + " failed, next try " + Times.until(machine.nextTryAt(), now) + ": ";
        String cause = retry + error.message() + " [" + error.code() + "]";
        return error.hint() == null ? List.of(cause) : List.of(cause, error.hint());
    }

    private String totals() {
        return machines.stream()
                .collect(Collectors.groupingBy(MachineView::state, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(state -> state.getValue() + " " + state.getKey())
                .collect(Collectors.joining(", "));
    }
}
