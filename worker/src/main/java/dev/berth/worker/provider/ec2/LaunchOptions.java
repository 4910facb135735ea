package dev.berth.worker.provider.ec2;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.berth.worker.action.MachineSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What the check took from the settings. It travels in the specification, so a launch is repeated unchanged even if
 * the settings have changed since.
 */
record LaunchOptions(
        String instanceType,
        @Nullable String subnet,
        List<String> securityGroups,
        @Nullable String keyName,
        @Nullable String rootPool,
        Map<String, String> tags) {
    private static final String INSTANCE_TYPE = "instance-type";
    private static final String SUBNET = "subnet";
    private static final String SECURITY_GROUPS = "security-groups";
    private static final String KEY_NAME = "key-name";
    private static final String ROOT_POOL = "root-pool";
    private static final String TAG = "tag.";

    static LaunchOptions of(MachineSpec checked) {
        Map<String, String> parameters = checked.parameters();
        Map<String, String> tags = new TreeMap<>();
        parameters.forEach((key, value) -> {
            if (key.startsWith(TAG)) {
                tags.put(key.substring(TAG.length()), value);
            }
        });
        return new LaunchOptions(
                requireNonNull(parameters.get(INSTANCE_TYPE), "the specification was not checked for EC2"),
                parameters.get(SUBNET),
                Splitter.on(',').omitEmptyStrings().splitToList(parameters.getOrDefault(SECURITY_GROUPS, "")),
                parameters.get(KEY_NAME),
                parameters.get(ROOT_POOL),
                tags);
    }

    Map<String, String> parameters() {
        Map<String, String> parameters = new HashMap<>();
        BiConsumer<String, @Nullable String> add = (key, value) -> {
            if (value != null) {
                parameters.put(key, value);
            }
        };
        add.accept(INSTANCE_TYPE, instanceType);
        add.accept(SUBNET, subnet);
        add.accept(SECURITY_GROUPS, securityGroups.isEmpty() ? null : String.join(",", securityGroups));
        add.accept(KEY_NAME, keyName);
        add.accept(ROOT_POOL, rootPool);
        tags.forEach((key, value) -> parameters.put(TAG + key, value));
        return parameters;
    }
}
