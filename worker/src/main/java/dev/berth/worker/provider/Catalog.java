package dev.berth.worker.provider;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the operator offers on a provider, and the part of a check that is the same on all of them. Pure. */
public record Catalog(
        Images images, List<String> networks, Map<String, String> pools, Set<Constraint> ignoredConstraints) {
    public static final Catalog EMPTY = new Catalog(Images.NONE, List.of(), Map.of(), Set.of());
    private static final String ZONE = "zone=";

    /**
     * Returns the specification with its image, volumes and zone settled, and only the constraints that will be
     * honoured. Whether the pools and the zone exist is left to the caller: see {@link #confirmPools} and {@link
     * #confirmZone}.
     *
     * @throws Refusal naming the first thing that cannot be honoured
     */
    public MachineSpec settle(MachineSpec wanted, Site site, Abilities abilities) {
        Constraints constraints = constraints(wanted.constraints(), site, abilities);
        if (wanted.userData() != null && !abilities.userData()) {
            throw abilities.cannotHonour("userData", "user data").refusal();
        }
        wanted.networks().forEach(this::checkNetwork);
        wanted.labels().keySet().forEach(Marks::checkLabel);
        return wanted.toBuilder()
                .constraints(constraints)
                .image(image(wanted, constraints, abilities))
                .networks(wanted.networks().stream().distinct().toList())
                .volumes(wanted.volumes().stream()
                        .map(disk -> volume(disk, abilities))
                        .toList())
                .zone(zone(wanted, constraints, abilities))
                .build();
    }

    /** The constraints that ask for something and are not ignored. */
    public Constraints constraints(Constraints wanted, Site site, Abilities abilities) {
        Constraints asked = wanted.effective();
        for (Constraint key : asked.values().keySet()) {
            if (ignoredConstraints.contains(key)) {
                site.notice("constraint \"" + key + "\" is ignored, as the provider's ignore-constraints says");
            } else if (key != Constraint.CONTAINER && !abilities.constraints().contains(key)) {
                throw abilities
                        .cannotHonour("constraints", "the constraint \"" + key + "\"")
                        .withHint("leave it out, or list it under the provider's ignore-constraints")
                        .refusal();
            }
        }
        return asked.without(ignoredConstraints);
    }

    /** The same, but with these images if there are any. */
    public Catalog preferring(@Nullable Images others) {
        return others == null ? this : new Catalog(others, networks, pools, ignoredConstraints);
    }

    /** The pool that a name in a request means. */
    public String pool(String name) {
        return pools.getOrDefault(name, name);
    }

    /** Refuses any of the pools that the provider lacks. */
    public static void confirmPools(Collection<String> pools, String field, Site site) {
        for (String pool : new TreeSet<>(pools)) {
            if (!site.confirms(facts -> facts.pools().contains(pool))) {
                throw missingPool(pool).withField(field).refusal();
            }
        }
    }

    public static void confirmZone(@Nullable String zone, Site site) {
        if (zone != null && !site.confirms(facts -> facts.zones().contains(zone))) {
            throw invalidPlacement("zone \"" + zone + "\" not found");
        }
    }

    public static Fault missingPool(String pool) {
        return Fault.of(ErrorCode.INVALID_DISKS, "storage pool \"" + pool + "\" not found")
                .withHint("name a pool that exists, or give this name a meaning under the provider's pools");
    }

    public static Refusal missingNetwork(String network) {
        return Fault.of(ErrorCode.PROVIDER_REFUSED, "network \"" + network + "\" not found")
                .withField("networks")
                .refusal();
    }

    private String image(MachineSpec wanted, Constraints constraints, Abilities abilities) {
        Optional<String> byConstraint = constraints.word(Constraint.IMAGE_ID);
        if (wanted.image() != null && !byConstraint.orElse(wanted.image()).equals(wanted.image())) {
            throw Fault.of(ErrorCode.INVALID_CONSTRAINTS, "the image and the constraint \"image-id\" differ")
                    .withField("image")
                    .refusal();
        }
        return Optional.ofNullable(wanted.image())
                .or(() -> byConstraint)
                .or(() -> images.find(wanted.base()))
                .or(() -> abilities.usualImage().apply(wanted.base()))
                .orElseThrow(() -> Fault.of(
                                ErrorCode.UNSUPPORTED,
                                "no image for " + abilities.subject() + " with the base " + wanted.base())
                        .withField("base")
                        .withHint("give an image, or add the base to the provider's images")
                        .refusal());
    }

    private void checkNetwork(String network) {
        if (!networks.contains(network)) {
            throw Fault.of(ErrorCode.UNSUPPORTED, "network \"" + network + "\" is not offered")
                    .withField("networks")
                    .withHint(
                            networks.isEmpty()
                                    ? "the settings list no networks for it"
                                    : "the networks are " + String.join(", ", networks))
                    .refusal();
        }
    }

    private Volume volume(Volume disk, Abilities abilities) {
        Volume usual = abilities.defaultVolume();
        if (usual == null) {
            throw abilities.cannotHonour("disks", "disks").refusal();
        }
        return new Volume(
                pool(disk.pool().isEmpty() ? usual.pool() : disk.pool()),
                disk.size() == 0 ? usual.size() : disk.size());
    }

    private static @Nullable String zone(MachineSpec wanted, Constraints constraints, Abilities abilities) {
        List<String> allowed = constraints.words(Constraint.ZONES);
        String directive = wanted.directive();
        if (directive == null) {
            return allowed.isEmpty() || (wanted.zone() != null && allowed.contains(wanted.zone()))
                    ? wanted.zone()
                    : allowed.get(0);
        }
        if (!directive.startsWith(ZONE) || !abilities.constraints().contains(Constraint.ZONES)) {
            throw invalidPlacement(abilities.subject() + " cannot honour the placement \"" + directive + "\"");
        }
        String zone = directive.substring(ZONE.length());
        if (!allowed.isEmpty() && !allowed.contains(zone)) {
            throw invalidPlacement("zone \"" + zone + "\" is not among those of the constraint \"zones\"");
        }
        return zone;
    }

    private static Refusal invalidPlacement(String message) {
        return Fault.of(ErrorCode.INVALID_PLACEMENT, message)
                .withField("placement")
                .refusal();
    }
}
