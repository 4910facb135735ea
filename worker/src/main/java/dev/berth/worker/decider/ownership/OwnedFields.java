package dev.berth.worker.decider.ownership;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One resource's fields and their owners. An operation that changes nothing gives an equal record.
 *
 * @param values by path within the resource, such as {@code num_units} or {@code labels.tier}
 */
public record OwnedFields(Map<String, String> values, List<Claim> claims) {
    public static final OwnedFields NONE = new OwnedFields(Map.of(), List.of());

    /** The one field that outlives its last owner, so that handing it to an autoscaler destroys nothing. */
    public static final String NUM_UNITS = "num_units";

    /**
     * What one owner holds.
     *
     * @param paths null for all of the fields, which is the usual case and takes no room
     */
    public record Claim(Owner owner, @Nullable List<String> paths) {}

    /** The fields after an apply. With any conflict they are as they were. */
    public record Applied(OwnedFields fields, List<Conflict> conflicts) {}

    public OwnedFields {
        values = ImmutableSortedMap.copyOf(values);
        claims = List.copyOf(claims);
    }

    /** Makes {@code fields} all that the manager asks of this resource in that stack. No fields drops its claim. */
    public Applied apply(String manager, String stack, Map<String, String> fields, boolean force) {
        Edit edit = new Edit(this);
        Owner applier = Owner.applier(manager, stack);
        Set<String> changed = changedBy(fields);
        List<Conflict> conflicts = force ? List.of() : edit.conflicts(manager, changed);
        if (!conflicts.isEmpty()) {
            return new Applied(this, conflicts);
        }
        Set<String> before = Set.copyOf(edit.pathsOf(applier));
        edit.disown(changed);
        edit.values.putAll(fields);
        edit.paths.put(applier, new TreeSet<>(fields.keySet()));
        edit.removeUnowned(before);
        return new Applied(edit.finish(), List.of());
    }

    /** Takes the fields whose value it changes, from whoever has them. A null value removes the field. */
    public OwnedFields update(String manager, String op, Instant time, Map<String, ? extends @Nullable String> fields) {
        Edit edit = new Edit(this);
        Set<String> changed = changedBy(fields);
        edit.disown(changed);
        for (String path : changed) {
            String value = fields.get(path);
            if (value == null) {
                edit.values.remove(path);
            } else {
                edit.values.put(path, value);
                edit.pathsOf(Owner.updater(manager, op, time)).add(path);
            }
        }
        return edit.finish();
    }

    /** Drops what any manager holds through the stack, which is destroyed or no longer lists this resource. */
    public OwnedFields withoutStack(String stack) {
        Edit edit = new Edit(this);
        Set<String> dropped = new HashSet<>();
        edit.paths.forEach((owner, paths) -> {
            if (stack.equals(owner.stack())) {
                dropped.addAll(paths);
                paths.clear();
            }
        });
        edit.removeUnowned(dropped);
        return edit.finish();
    }

    /** Records a value that no manager asked for, such as the live unit count. Owners stay as they are. */
    public OwnedFields withValue(String path, String value) {
        Edit edit = new Edit(this);
        edit.values.put(path, value);
        return edit.finish();
    }

    /** The managers of each field that has any, all sorted. */
    public Map<String, List<String>> owners() {
        Map<String, Set<String>> managers = new TreeMap<>();
        for (Claim claim : claims) {
            for (String path : pathsOf(claim)) {
                managers.computeIfAbsent(path, unseen -> new TreeSet<>())
                        .add(claim.owner().manager());
            }
        }
        return ImmutableMap.copyOf(Maps.transformValues(managers, List::copyOf));
    }

    private Collection<String> pathsOf(Claim claim) {
        return claim.paths() == null ? values.keySet() : claim.paths();
    }

    private Set<String> changedBy(Map<String, ? extends @Nullable String> fields) {
        Set<String> changed = new HashSet<>(fields.keySet());
        changed.removeIf(path -> Objects.equals(fields.get(path), values.get(path)));
        return changed;
    }

    /** A working copy, with every claim spelt out. */
    private static final class Edit {
        private final Map<String, String> values;
        private final Map<Owner, Set<String>> paths = new LinkedHashMap<>();

        Edit(OwnedFields from) {
            values = new HashMap<>(from.values);
            from.claims.forEach(claim -> paths.put(claim.owner(), new TreeSet<>(from.pathsOf(claim))));
        }

        Set<String> pathsOf(Owner owner) {
            return paths.computeIfAbsent(owner, unseen -> new TreeSet<>());
        }

        List<Conflict> conflicts(String manager, Set<String> changed) {
            // A manager that holds a field through two stacks is named once.
            Map<List<String>, Conflict> conflicts = new LinkedHashMap<>();
            paths.forEach((owner, held) -> {
                if (!owner.manager().equals(manager)) {
                    Sets.intersection(held, changed)
                            .forEach(path ->
                                    conflicts.putIfAbsent(List.of(owner.describe(), path), new Conflict(owner, path)));
                }
            });
            return List.copyOf(conflicts.values());
        }

        void disown(Set<String> taken) {
            paths.values().forEach(held -> held.removeAll(taken));
        }

        void removeUnowned(Set<String> dropped) {
            for (String path : dropped) {
                if (!path.equals(NUM_UNITS) && paths.values().stream().noneMatch(held -> held.contains(path))) {
                    values.remove(path);
                }
            }
        }

        OwnedFields finish() {
            List<Claim> claims = new ArrayList<>();
            paths.forEach((owner, held) -> {
                if (!held.isEmpty()) {
                    claims.add(new Claim(owner, held.size() == values.size() ? null : List.copyOf(held)));
                }
            });
            return new OwnedFields(values, claims);
        }
    }
}
