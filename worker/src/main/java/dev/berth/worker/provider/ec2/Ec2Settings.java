package dev.berth.worker.provider.ec2;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.worker.provider.BackEndSettings;
import dev.berth.worker.provider.Images;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Settings;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of an ec2 provider. Credentials are not among them: they come from the AWS SDK's chain.
 *
 * @param subnets the subnet to use in each zone; none means the default VPC
 * @param zones the zones to use in the default VPC; none leaves the choice to EC2
 * @param securityGroups those that every instance is in
 * @param instanceRoles the only instance profiles that a request may name
 * @param instanceTypes replaces the built-in catalogue
 * @param tags for every instance and volume
 * @param requestRate requests to EC2 a second
 */
@JsonTypeName("ec2")
public record Ec2Settings(
        String region,
        @Nullable URI endpoint,
        @Nullable Images images,
        Map<String, String> subnets,
        List<String> zones,
        @JsonProperty("security-groups") List<String> securityGroups,
        List<String> networks,
        @JsonProperty("key-name") @Nullable String keyName,
        @JsonProperty("instance-roles") List<String> instanceRoles,
        @JsonProperty("instance-types") @Nullable List<InstanceType> instanceTypes,
        Map<String, String> tags,
        Map<String, String> pools,
        @JsonProperty("ignore-constraints") @Nullable Set<Constraint> ignoreConstraints,
        @Nullable Integer concurrency,
        @JsonProperty("per-host") @Nullable Integer perHost,
        @JsonProperty("rate") @Nullable Double requestRate)
        implements BackEndSettings {
    // The window is then 1,000 machines, which is the burst that EC2 allows an account.
    private static final int CONCURRENCY = 5;
    private static final int BATCH = 100;
    // The pace at which EC2 refills an account's allowance for reads.
    private static final double RATE = 20;

    public Ec2Settings {
        checkAll(
                "region",
                List.of(Settings.required("region", region)),
                "[a-z]{2,}(-[a-z0-9]+)+",
                "a region, such as us-east-1");
        if (endpoint != null
                && (endpoint.getHost() == null
                        || !String.valueOf(endpoint.getScheme()).matches("https?"))) {
            throw Refusal.invalid("endpoint", "endpoint must be an http:// or https:// URL");
        }
        subnets = requireNonNullElse(subnets, Map.of());
        zones = requireNonNullElse(zones, List.of());
        securityGroups = requireNonNullElse(securityGroups, List.of());
        networks = requireNonNullElse(networks, List.of());
        instanceRoles = requireNonNullElse(instanceRoles, List.of());
        tags = requireNonNullElse(tags, Map.of());
        pools = requireNonNullElse(pools, Map.of());
        checkAll("subnets", subnets.values(), "subnet-\\w+", "a subnet id, such as subnet-0abc");
        checkAll("zones", zones, Pattern.quote(region) + "[a-z0-9-]+", "a zone of " + region);
        checkAll("subnets", subnets.keySet(), Pattern.quote(region) + "[a-z0-9-]+", "a zone of " + region);
        checkAll("security-groups", securityGroups, "sg-\\w+", "a security group id, such as sg-0abc");
        checkAll("networks", networks, "(sg|subnet)-\\w+", "the id of a security group or a subnet");
        if (!subnets.isEmpty() && !zones.isEmpty()) {
            throw Refusal.invalid("zones", "give subnets or zones, not both: the subnets' keys are the zones");
        }
        if (instanceTypes != null
                && (instanceTypes.isEmpty() || instanceTypes.stream().anyMatch(Objects::isNull))) {
            throw Refusal.invalid("instance-types", "instance-types must list at least one type, and no empty entry");
        }
        checkTagsAndPools(tags, pools);
        Settings.checkLimits(concurrency, perHost, requireNonNullElse(requestRate, RATE));
    }

    @Override
    public double rate() {
        return requireNonNullElse(requestRate, RATE);
    }

    @Override
    public ProviderRules rules() {
        return new Ec2Rules(this, throughput(CONCURRENCY, BATCH));
    }

    @Override
    public Provider connect() {
        return Ec2Provider.connect(this);
    }

    InstanceTypes types() {
        return instanceTypes == null ? InstanceTypes.BUILT_IN : new InstanceTypes(instanceTypes, true);
    }

    private static void checkAll(String key, Collection<String> values, String pattern, String expected) {
        for (String value : values) {
            if (value == null || !value.matches(pattern)) {
                throw Refusal.invalid(key, key + ": \"" + value + "\" is not " + expected);
            }
        }
    }

    private static void checkTagsAndPools(Map<String, String> tags, Map<String, String> pools) {
        Refusal.inField("tags", () -> Tags.check(Map.of(), tags));
        pools.values().forEach(pool -> Refusal.inField("pools", () -> EbsPool.named(String.valueOf(pool))));
    }
}
