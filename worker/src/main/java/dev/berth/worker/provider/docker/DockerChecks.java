package dev.berth.worker.provider.docker;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.Abilities;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.SpecDiff;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The check of a Docker container, on the provider's engine or inside a machine. Pure. */
public record DockerChecks(Catalog catalog) {
    /** A pool is a volume driver, and this one means {@code local}. */
    static final String DEFAULT_POOL = "default";

    private static final Abilities ABILITIES = new Abilities(
            "a Docker container",
            Set.of(Constraint.ARCH, Constraint.CORES, Constraint.IMAGE_ID, Constraint.MEM),
            false,
            new Volume(DEFAULT_POOL, 0),
            base -> Optional.of(base.os() + ":" + base.version()));
    private static final Pattern REFERENCE = Pattern.compile("[A-Za-z0-9](?!.*\\.\\.)(?!.*//)[A-Za-z0-9._:/@-]{0,510}");

    public MachineSpec check(MachineSpec wanted, Site site) {
        MachineSpec spec = catalog.settle(wanted, site, ABILITIES);
        if (!REFERENCE.matcher(requireNonNull(spec.image())).matches()) {
            throw Fault.of(
                            ErrorCode.INVALID_MACHINE,
                            "invalid Docker image \"" + spec.image() + "\": write it like ubuntu:24.04")
                    .withField("image")
                    .refusal();
        }
        if (site.nesting().isEmpty()) {
            Catalog.confirmPools(spec.volumes().stream().map(Volume::pool).toList(), "disks", site);
        }
        return spec;
    }

    /** Docker can change a limit, but it cannot lift one, nor change a label. */
    public static List<String> replacedBy(MachineSpec current, MachineSpec wanted) {
        List<String> inPlace = Stream.of(Constraint.MEM, Constraint.CORES)
                .filter(wanted.constraints()::has)
                .map(key -> "constraints." + key)
                .toList();
        return SpecDiff.between(current, wanted).stream()
                .filter(field -> !inPlace.contains(field))
                .toList();
    }
}
