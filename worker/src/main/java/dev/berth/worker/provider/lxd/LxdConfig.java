package dev.berth.worker.provider.lxd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Marks;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.transport.HttpApi;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a specification is spelled in the keys of an instance's configuration. */
final class LxdConfig {
    private static final String USER = "user.";
    static final String MODEL = USER + Marks.MODEL;
    static final String TOKEN = USER + Marks.TOKEN;
    private static final String MEMORY = "limits.memory";
    private static final String CPU = "limits.cpu";
    /** Lists the changeable keys that Berth set, so that an update clears those and nobody else's. */
    private static final String MANAGED = USER + Marks.PREFIX + "keys";

    private static final Pattern SIZE = Pattern.compile("([0-9]{1,9})([MGT])iB");

    private LxdConfig() {}

    static Map<String, String> marks(ModelRef model, Target target) {
        return underUser(Marks.of(model, target));
    }

    static Map<String, String> initial(ModelRef model, Provider.Order order) {
        Map<String, String> config = changes(Map.of(), order.spec());
        config.putAll(marks(model, order.target()));
        if (order.spec().userData() != null) {
            config.put("cloud-init.user-data", order.spec().userData());
        }
        return config;
    }

    /** What to patch to bring the configuration in line. An empty value removes its key. */
    static Map<String, String> changes(Map<String, String> current, MachineSpec spec) {
        Map<String, String> changes = differences(current, spec);
        Set<String> keys = changeable(spec).keySet();
        String managed = keys.stream().map(HttpApi::escape).collect(Collectors.joining(","));
        if (!managed.equals(current.getOrDefault(MANAGED, ""))) {
            changes.put(MANAGED, managed);
        }
        return changes;
    }

    /** The fields of the specification that the configuration departs from. */
    static List<String> drift(Map<String, String> current, MachineSpec spec) {
        return differences(current, spec).keySet().stream()
                .map(key -> switch (key) {
                    case MEMORY -> "constraints.mem";
                    case CPU -> "constraints.cores";
                    default -> "labels." + key.substring(USER.length());
                })
                .sorted()
                .toList();
    }

    static String size(long mebibytes) {
        return mebibytes + "MiB";
    }

    private static Map<String, String> differences(Map<String, String> current, MachineSpec spec) {
        Map<String, String> wanted = changeable(spec);
        Splitter.on(',')
                .omitEmptyStrings()
                .splitToStream(current.getOrDefault(MANAGED, ""))
                .map(key -> URLDecoder.decode(key, UTF_8))
                // The list is only trusted to name the kinds of key that Berth sets.
                .filter(key -> key.equals(MEMORY) || key.equals(CPU) || key.startsWith(USER))
                .forEach(key -> wanted.putIfAbsent(key, ""));
        wanted.entrySet().removeIf(entry -> {
            String value = current.getOrDefault(entry.getKey(), "");
            return entry.getValue().equals(entry.getKey().equals(MEMORY) ? inMebibytes(value) : value);
        });
        return wanted;
    }

    private static Map<String, String> changeable(MachineSpec spec) {
        Map<String, String> config = underUser(spec.labels());
        Constraints constraints = spec.constraints();
        if (constraints.has(Constraint.MEM)) {
            config.put(MEMORY, size(constraints.amount(Constraint.MEM)));
        }
        if (constraints.has(Constraint.CORES)) {
            config.put(CPU, Long.toString(constraints.amount(Constraint.CORES)));
        }
        return config;
    }

    private static String inMebibytes(String size) {
        Matcher parts = SIZE.matcher(size);
        return parts.matches() ? size(Long.parseLong(parts.group(1)) << (10 * "MGT".indexOf(parts.group(2)))) : size;
    }

    private static Map<String, String> underUser(Map<String, String> labels) {
        Map<String, String> config = new TreeMap<>();
        labels.forEach((key, value) -> config.put(USER + key, value));
        return config;
    }
}
