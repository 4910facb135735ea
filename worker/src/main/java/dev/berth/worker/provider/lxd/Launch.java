package dev.berth.worker.provider.lxd;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.berth.worker.action.MachineSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the check chose beyond the specification's own fields. It travels in the specification's parameters, so a
 * change of settings does not change a create that is under way.
 *
 * @param server where the image is fetched from; null for one that LXD has
 */
record Launch(
        String type,
        @Nullable String server,
        String alias,
        @Nullable List<String> profiles,
        @Nullable String rootPool) {
    static final String CONTAINER = "container";
    static final String VIRTUAL_MACHINE = "virtual-machine";
    // No profile's name has one.
    private static final String SEPARATOR = "/";

    static Launch of(MachineSpec spec) {
        Map<String, String> parameters = spec.parameters();
        String profiles = parameters.get("profiles");
        return new Launch(
                requireNonNull(parameters.get("type")),
                parameters.get("server"),
                requireNonNull(parameters.get("alias")),
                profiles == null
                        ? null
                        : Splitter.on(SEPARATOR).omitEmptyStrings().splitToList(profiles),
                parameters.get("root-pool"));
    }

    Map<String, String> parameters() {
        Map<String, String> parameters = new HashMap<>(Map.of("type", type, "alias", alias));
        if (server != null) {
            parameters.put("server", server);
        }
        if (profiles != null) {
            parameters.put("profiles", String.join(SEPARATOR, profiles));
        }
        if (rootPool != null) {
            parameters.put("root-pool", rootPool);
        }
        return parameters;
    }
}
