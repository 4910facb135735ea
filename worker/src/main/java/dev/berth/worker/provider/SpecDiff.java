package dev.berth.worker.provider;

import com.google.common.collect.Sets;
import dev.berth.worker.action.MachineSpec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Names the fields in which two specifications differ, as a bundle spells them. */
public final class SpecDiff {
    private SpecDiff() {}

    /** For example {@code image}, {@code constraints.mem}, {@code labels.tier}. */
    public static List<String> between(MachineSpec from, MachineSpec to) {
        Map<String, String> before = fields(from);
        Map<String, String> after = fields(to);
        return Sets.union(before.keySet(), after.keySet()).stream()
                .filter(field -> !Objects.equals(before.get(field), after.get(field)))
                .sorted()
                .toList();
    }

    /** Those that differ, but for what LXD can change in place. */
    public static List<String> beyondLimitsAndLabels(MachineSpec from, MachineSpec to) {
        return between(from, to).stream()
                .filter(field -> !field.startsWith("labels."))
                .filter(field -> !field.equals("constraints.mem") && !field.equals("constraints.cores"))
                .toList();
    }

    /** Each field that is set, as text. */
    public static Map<String, String> fields(MachineSpec spec) {
        Map<String, String> fields = new TreeMap<>();
        BiConsumer<String, @Nullable Object> add = (field, value) -> {
            if (value != null && !List.of().equals(value)) {
                fields.put(field, value.toString());
            }
        };
        add.accept("base", spec.base());
        add.accept("image", spec.image());
        add.accept("user-data", spec.userData());
        add.accept("networks", spec.networks());
        add.accept("placement", spec.ssh() == null ? spec.directive() : "ssh:" + spec.ssh());
        add.accept(
                "disks",
                spec.volumes().stream()
                        .map(disk -> disk.pool() + "," + disk.size() + "M")
                        .toList());
        spec.constraints().values().forEach((key, value) -> add.accept("constraints." + key, value.text()));
        spec.labels().forEach((key, value) -> add.accept("labels." + key, value));
        return fields;
    }
}
