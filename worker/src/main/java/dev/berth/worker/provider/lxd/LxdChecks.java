package dev.berth.worker.provider.lxd;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.Abilities;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.Site;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The check of an LXD instance, on the provider's server or inside a machine. Pure.
 *
 * @param remotes image servers by name, beside the usual ones
 * @param profiles those of top-level machines
 */
public record LxdChecks(
        Catalog catalog,
        Map<String, String> remotes,
        @Nullable List<String> profiles) {
    private static final Map<String, String> USUAL_REMOTES = Map.of(
            "ubuntu", "https://cloud-images.ubuntu.com/releases",
            "ubuntu-daily", "https://cloud-images.ubuntu.com/daily",
            "ubuntu-minimal", "https://cloud-images.ubuntu.com/minimal/releases",
            "images", "https://images.lxd.canonical.com");
    private static final Set<Constraint> ANYWHERE = Set.of(
            Constraint.ARCH,
            Constraint.CORES,
            Constraint.IMAGE_ID,
            Constraint.MEM,
            Constraint.ROOT_DISK,
            Constraint.ROOT_DISK_SOURCE,
            Constraint.VIRT_TYPE);
    // LXD and cloud-init give these a meaning under "user.".
    private static final Set<String> RESERVED_LABELS =
            Set.of("user-data", "vendor-data", "meta-data", "network-config", "network_mode");
    private static final Pattern MEMBER = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]*");
    private static final Abilities TOP_LEVEL =
            abilities("an LXD machine", Sets.union(ANYWHERE, Set.of(Constraint.ZONES)));
    private static final Abilities NESTED = abilities("an LXD container", ANYWHERE);

    public MachineSpec check(MachineSpec wanted, Site site) {
        boolean topLevel = site.nesting().isEmpty();
        Abilities abilities = topLevel ? TOP_LEVEL : NESTED;
        String directive = wanted.directive();
        MachineSpec asZone =
                topLevel && directive != null && MEMBER.matcher(directive).matches()
                        ? wanted.toBuilder().directive("zone=" + directive).build()
                        : wanted;
        MachineSpec spec = catalog.settle(asZone, site, abilities);
        Sets.intersection(spec.labels().keySet(), RESERVED_LABELS).stream()
                .findFirst()
                .ifPresent(label -> {
                    throw abilities
                            .cannotHonour("labels", "the label \"" + label + "\", a name that LXD reserves")
                            .refusal();
                });
        Optional<String> rootPool =
                spec.constraints().word(Constraint.ROOT_DISK_SOURCE).map(catalog::pool);
        if (topLevel) {
            Catalog.confirmPools(spec.volumes().stream().map(Volume::pool).toList(), "disks", site);
            Catalog.confirmPools(rootPool.stream().toList(), "constraints", site);
            Catalog.confirmZone(spec.zone(), site);
        }
        String image = requireNonNull(spec.image());
        Launch launch = new Launch(
                type(spec, site, abilities),
                server(image),
                image.substring(image.indexOf(':') + 1),
                topLevel ? profiles : null,
                rootPool.orElse(null));
        return spec.toBuilder()
                .directive(directive)
                .parameters(launch.parameters())
                .build();
    }

    private @Nullable String server(String image) {
        int colon = image.indexOf(':');
        if (colon < 0 || image.startsWith("local:")) {
            return null;
        }
        String remote = image.substring(0, colon);
        String server = remotes.getOrDefault(remote, USUAL_REMOTES.get(remote));
        if (server == null) {
            throw Fault.of(
                            ErrorCode.UNSUPPORTED,
                            "the image \"" + image + "\" names the unknown remote \"" + remote + "\"")
                    .withField("image")
                    .withHint("the remotes are "
                            + String.join(", ", new TreeSet<>(Sets.union(remotes.keySet(), USUAL_REMOTES.keySet()))))
                    .refusal();
        }
        return server;
    }

    private static String type(MachineSpec spec, Site site, Abilities abilities) {
        List<String> possible = site.nesting().isEmpty()
                ? List.of(Launch.CONTAINER, Launch.VIRTUAL_MACHINE)
                : List.of(
                        Iterables.getLast(site.nesting()) == ContainerType.KVM
                                ? Launch.VIRTUAL_MACHINE
                                : Launch.CONTAINER);
        String type = spec.constraints().word(Constraint.VIRT_TYPE).orElse(possible.get(0));
        if (!possible.contains(type)) {
            throw abilities
                    .cannotHonour("constraints", "the constraint \"virt-type=" + type + "\"")
                    .withHint("here it can be " + String.join(" or ", possible))
                    .refusal();
        }
        return type;
    }

    private static Abilities abilities(String subject, Set<Constraint> constraints) {
        return new Abilities(
                subject,
                Set.copyOf(constraints),
                true,
                new Volume("default", 1024),
                base -> Optional.of(
                        base.os().equals("ubuntu")
                                ? "ubuntu:" + base.version()
                                : "images:" + base.os() + "/" + base.version()));
    }
}
