package dev.berth.worker.provider.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.Abilities;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.SpecDiff;
import dev.berth.worker.provider.Throughput;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a machine's wishes into the parameters of a launch, or refuses them by name. */
record Ec2Rules(Ec2Settings settings, Throughput throughput) implements ProviderRules {
    // Disks are /dev/sdf to /dev/sdz.
    private static final int MOST_VOLUMES = 21;
    private static final int USER_DATA_BYTES = 16 * 1024;
    private static final Set<String> VIRT_TYPES = Set.of("hvm", "virtual-machine");
    private static final Set<Constraint> SIZING = Set.of(Constraint.CORES, Constraint.CPU_POWER, Constraint.MEM);

    private static final Abilities ABILITIES = new Abilities(
            "an EC2 instance",
            EnumSet.of(
                    Constraint.ALLOCATE_PUBLIC_IP,
                    Constraint.ARCH,
                    Constraint.CORES,
                    Constraint.CPU_POWER,
                    Constraint.IMAGE_ID,
                    Constraint.INSTANCE_ROLE,
                    Constraint.INSTANCE_TYPE,
                    Constraint.MEM,
                    Constraint.ROOT_DISK,
                    Constraint.ROOT_DISK_SOURCE,
                    Constraint.VIRT_TYPE,
                    Constraint.ZONES),
            true,
            new Volume("default", 1024),
            base -> Optional.empty());

    @Override
    public boolean simulated() {
        return false;
    }

    @Override
    public MachineSpec check(MachineSpec wanted, Site site) {
        MachineSpec spec = settings.catalog().settle(wanted, site, ABILITIES);
        checkWords(spec.constraints());
        checkSizes(spec);
        Refusal.inField("labels", () -> Tags.check(spec.labels(), settings.tags()));
        Optional<String> subnet = namedSubnet(spec);
        String zone = subnet.isPresent() ? zoneOf(subnet.get(), spec) : zone(spec, site);
        LaunchOptions options = new LaunchOptions(
                settings.types().choose(spec.constraints()),
                subnet.orElse(zone == null ? null : settings.subnets().get(zone)),
                Stream.concat(settings.securityGroups().stream(), networks(spec, "sg-"))
                        .distinct()
                        .toList(),
                settings.keyName(),
                Refusal.inField("constraints", () -> rootPool(spec.constraints()))
                        .orElse(null),
                settings.tags());
        return spec.toBuilder()
                .zone(zone)
                .volumes(Refusal.inField(
                        "disks",
                        () -> spec.volumes().stream()
                                .map(disk -> EbsPool.named(disk.pool()).holding(disk.size()))
                                .toList()))
                .parameters(options.parameters())
                .build();
    }

    /** Labels change in place. So do the constraints that choose the type, as long as they choose the same one. */
    @Override
    public List<String> replacedBy(MachineSpec current, MachineSpec wanted, MachineId machine) {
        boolean sameType = LaunchOptions.of(current)
                .instanceType()
                .equals(LaunchOptions.of(wanted).instanceType());
        Set<String> choosingType = Stream.concat(SIZING.stream(), Stream.of(Constraint.ARCH, Constraint.INSTANCE_TYPE))
                .map(key -> "constraints." + key)
                .collect(Collectors.toSet());
        return SpecDiff.between(current, wanted).stream()
                .filter(field -> !field.startsWith("labels.") && !(sameType && choosingType.contains(field)))
                .toList();
    }

    @Override
    public List<String> zones() {
        return settings.subnets().isEmpty()
                ? settings.zones()
                : List.copyOf(settings.subnets().keySet());
    }

    @Override
    public Set<Constraint> instanceTypeConflicts() {
        return SIZING;
    }

    @Override
    public Set<Constraint> hostConstraints() {
        return Set.of(
                Constraint.ALLOCATE_PUBLIC_IP, Constraint.INSTANCE_ROLE, Constraint.INSTANCE_TYPE, Constraint.ZONES);
    }

    private void checkWords(Constraints constraints) {
        constraints
                .word(Constraint.VIRT_TYPE)
                .filter(type -> !VIRT_TYPES.contains(type))
                .ifPresent(type -> {
                    throw ABILITIES
                            .cannotHonour("constraints", "the virt-type \"" + type + "\"")
                            .refusal();
                });
        constraints
                .word(Constraint.INSTANCE_ROLE)
                .filter(role -> !settings.instanceRoles().contains(role))
                .ifPresent(role -> {
                    throw ABILITIES
                            .cannotHonour("constraints", "the instance-role \"" + role + "\"")
                            .withHint("a request may name only those under the provider's instance-roles")
                            .refusal();
                });
    }

    private static void checkSizes(MachineSpec spec) {
        if (spec.volumes().size() > MOST_VOLUMES) {
            throw ABILITIES
                    .cannotHonour("disks", "more than " + MOST_VOLUMES + " disks")
                    .refusal();
        }
        String userData = spec.userData();
        if (userData != null && userData.getBytes(UTF_8).length > USER_DATA_BYTES) {
            throw ABILITIES
                    .cannotHonour("userData", "user data of more than " + USER_DATA_BYTES + " bytes")
                    .refusal();
        }
    }

    /** Empty leaves the root disk's pool to the image. */
    private Optional<String> rootPool(Constraints constraints) {
        Optional<EbsPool> pool = constraints
                .word(Constraint.ROOT_DISK_SOURCE)
                .map(settings.catalog()::pool)
                .map(EbsPool::named);
        Volume root = pool.orElse(EbsPool.GP3).holding(constraints.amount(Constraint.ROOT_DISK));
        return pool.map(unused -> root.pool());
    }

    private static Optional<String> namedSubnet(MachineSpec spec) {
        List<String> subnets = networks(spec, "subnet-").toList();
        if (subnets.size() > 1) {
            throw ABILITIES
                    .cannotHonour("networks", "more than one subnet: " + String.join(", ", subnets))
                    .refusal();
        }
        return subnets.stream().findFirst();
    }

    /** A subnet fixes the zone, so spreading gives way. A zone that was asked for is kept, for EC2 to compare. */
    private @Nullable String zoneOf(String subnet, MachineSpec spec) {
        List<String> asked = spec.directive() == null
                ? spec.constraints().words(Constraint.ZONES)
                : List.of(requireNonNull(spec.zone()));
        for (Map.Entry<String, String> known : settings.subnets().entrySet()) {
            if (known.getValue().equals(subnet)) {
                if (!asked.isEmpty() && !asked.contains(known.getKey())) {
                    throw invalidPlacement(
                                    subnet + " is in " + known.getKey() + ", not in " + String.join(" or ", asked))
                            .refusal();
                }
                return known.getKey();
            }
        }
        return asked.isEmpty() ? null : spec.zone();
    }

    private @Nullable String zone(MachineSpec spec, Site site) {
        String zone = spec.zone();
        List<String> offered = zones();
        if (offered.isEmpty()) {
            Catalog.confirmZone(zone, site);
            return zone;
        }
        if (zone != null && !offered.contains(zone)) {
            throw invalidPlacement("zone \"" + zone + "\" is not offered")
                    .withHint("the zones are " + String.join(", ", offered))
                    .refusal();
        }
        return requireNonNullElse(zone, offered.get(0));
    }

    private static Stream<String> networks(MachineSpec spec, String prefix) {
        return spec.networks().stream().filter(network -> network.startsWith(prefix));
    }

    private static Fault invalidPlacement(String message) {
        return Fault.of(ErrorCode.INVALID_PLACEMENT, message).withField("placement");
    }
}
