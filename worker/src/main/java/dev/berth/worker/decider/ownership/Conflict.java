package dev.berth.worker.decider.ownership;

import dev.berth.schemas.text.Spelling;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/** A field that an apply would change, and another manager who owns it. */
public record Conflict(Owner owner, String field) {
    /** With the field's whole path, given its resource's, such as {@code .applications.web}. */
    public Conflict under(String resourcePath) {
        return new Conflict(owner, resourcePath + "." + field);
    }

    /** Kubernetes' message for one conflict or more, with managers and paths sorted. */
    public static String message(Collection<Conflict> conflicts) {
        Map<Owner, TreeSet<String>> fields =
                new TreeMap<>(Comparator.comparing(Owner::manager).thenComparing(Owner::describe));
        for (Conflict conflict : conflicts) {
            fields.computeIfAbsent(conflict.owner, owner -> new TreeSet<>()).add(conflict.field);
        }
        int count = fields.values().stream().mapToInt(Set::size).sum();
        StringJoiner message =
                new StringJoiner("\n", "Apply failed with " + Spelling.count(count, "conflict") + ": ", "");
        fields.forEach((owner, paths) -> message.add(
                count == 1
                        ? "conflict with " + owner.describe() + ": " + paths.first()
                        : "conflicts with " + owner.describe() + ":\n- " + String.join("\n- ", paths)));
        return message.toString();
    }
}
