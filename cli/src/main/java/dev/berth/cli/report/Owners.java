package dev.berth.cli.report;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Who owns the fields of an application or machine, from the managers of each field. */
final class Owners {
    private Owners() {}

    static Set<String> managers(Map<String, List<String>> owners) {
        return fieldsByManager(owners).keySet();
    }

    /** Each manager's fields; nothing where one manager has them all. */
    static List<String> lines(Map<String, List<String>> owners) {
        Map<String, Set<String>> fields = fieldsByManager(owners);
        return fields.size() < 2
                ? List.of()
                : fields.entrySet().stream()
                        .map(manager -> manager.getKey() + " owns " + String.join(", ", manager.getValue()))
                        .toList();
    }

    private static Map<String, Set<String>> fieldsByManager(Map<String, List<String>> owners) {
        Map<String, Set<String>> fields = new TreeMap<>();
        owners.forEach((field, managers) -> managers.forEach(manager ->
                fields.computeIfAbsent(manager, absent -> new TreeSet<>()).add(field)));
        return fields;
    }
}
