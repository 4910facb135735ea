package dev.berth.worker.decider.inventory;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A model's blueprints, each with its machines. Selectors are indexed by blueprint, so a label costs nothing per
 * machine. A blueprint goes, with its index entries, when its last machine does.
 */
public final class Blueprints {
    /** {@code positions} says where in each index the blueprint is listed. */
    public record Entry(Blueprint blueprint, Map<String, Long> positions) {}

    private static final String PROTECTED = "protected";

    private final Inventory inventory;
    private final Map<Blueprint, Long> added = new HashMap<>();
    private final Map<Long, Draft.Cell<Entry>> entries = new HashMap<>();
    private final Map<Long, Table<MachineId>> members = new HashMap<>();

    Blueprints(Inventory inventory) {
        this.inventory = inventory;
    }

    public Blueprint get(long number) {
        return requireNonNull(entry(number).get()).blueprint();
    }

    /** Stores the blueprint, once in a decision. The caller must give it a machine in the same decision. */
    public long add(Blueprint blueprint) {
        return added.computeIfAbsent(blueprint, absent -> {
            long number = inventory.counters().next(Inventory.Count.NEXT_BLUEPRINT);
            inventory.knownAbsent(entryName(number), Entry.class);
            members(number).knownEmpty();
            Map<String, Long> positions = new TreeMap<>();
            terms(blueprint).forEach(term -> positions.put(term, index(term).append(number)));
            entry(number).set(new Entry(blueprint, positions));
            return number;
        });
    }

    /** The machines that have all of the labels and, if one is named, were made by the request. */
    public Stream<MachineId> select(Map<String, String> labels, @Nullable String request) {
        List<String> terms = new ArrayList<>(labelTerms(labels));
        if (request != null) {
            terms.add(requestTerm(request));
        }
        return matching(terms);
    }

    public Stream<MachineId> leasedBy(long lease) {
        return matching(List.of(leaseTerm(lease)));
    }

    public Stream<MachineId> protectedMachines() {
        return matching(List.of(PROTECTED));
    }

    /** Lists a machine under the blueprint, or holds a place for one that is to move to it. Returns the place. */
    public long join(long number, MachineId machine) {
        return members(number).append(machine);
    }

    public void leave(long number, long position) {
        members(number).remove(position);
        if (members(number).isEmpty()) {
            Entry entry = requireNonNull(entry(number).get());
            entry.positions().forEach((term, at) -> index(term).remove(at));
            added.remove(entry.blueprint(), number);
            entry(number).set(null);
        }
    }

    private Stream<MachineId> matching(List<String> terms) {
        Table<Long> rarest =
                Collections.min(Lists.transform(terms, this::index), Comparator.comparingLong(Table::capacity));
        return rarest.values()
                .filter(number ->
                        requireNonNull(entry(number).get()).positions().keySet().containsAll(terms))
                .flatMap(number -> members(number)
                        .rowsFrom(0)
                        .filter(row -> isTaken(number, row))
                        .map(Table.Row::value));
    }

    private boolean isTaken(long number, Table.Row<MachineId> place) {
        Machine machine = inventory.machines().find(place.value());
        return machine != null && machine.blueprint() == number && machine.member() == place.number();
    }

    private static List<String> terms(Blueprint blueprint) {
        List<String> terms = new ArrayList<>(labelTerms(blueprint.spec().labels()));
        terms.add(requestTerm(blueprint.provenance().request()));
        Long lease = blueprint.provenance().lease();
        if (lease != null) {
            terms.add(leaseTerm(lease));
        }
        if (blueprint.is(Blueprint.Trait.PROTECTED)) {
            terms.add(PROTECTED);
        }
        return terms;
    }

    // The length keeps "a=b" with "c" apart from "a" with "b=c".
    private static List<String> labelTerms(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> "label:" + label.getKey().length() + ":" + label.getKey() + "=" + label.getValue())
                .toList();
    }

    private static String requestTerm(String request) {
        return "request:" + request;
    }

    private static String leaseTerm(long lease) {
        return "lease:" + lease;
    }

    private Table<Long> index(String term) {
        return inventory.table("by/" + term, Long.class, 64);
    }

    private Table<MachineId> members(long number) {
        return members.computeIfAbsent(number, absent -> inventory.table("members/" + number, MachineId.class, 128));
    }

    private Draft.Cell<Entry> entry(long number) {
        return entries.computeIfAbsent(number, absent -> inventory.cell(entryName(number), Entry.class));
    }

    private static String entryName(long number) {
        return "blueprint/" + number;
    }
}
