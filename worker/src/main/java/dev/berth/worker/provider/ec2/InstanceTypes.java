package dev.berth.worker.provider.ec2;

import static dev.berth.worker.provider.ec2.InstanceType.AMD64;
import static dev.berth.worker.provider.ec2.InstanceType.ARM64;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The types that machines are sized from. The first one's architecture is the default.
 *
 * @param exclusive whether a request may name only these, as when the operator has listed them
 */
record InstanceTypes(List<InstanceType> types, boolean exclusive) {
    static final InstanceTypes BUILT_IN = new InstanceTypes(
            Stream.of(
                            burstable("t3", AMD64),
                            steady("6i", AMD64, 128),
                            burstable("t4g", ARM64),
                            steady("6g", ARM64, 64))
                    .flatMap(Function.identity())
                    .toList(),
            false);

    private static final Pattern NAME = Pattern.compile("[a-z0-9-]{1,32}\\.[a-z0-9-]{1,32}");

    // Cores cost more than memory, so this order is close to that of the prices.
    private static final Comparator<InstanceType> SIZE = Comparator.comparingInt(InstanceType::cores)
            .thenComparingLong(InstanceType::mem)
            .thenComparingLong(InstanceType::cpuPower);

    Optional<InstanceType> find(String name) {
        return types.stream().filter(type -> type.name().equals(name)).findFirst();
    }

    /** The type that the constraints name, or else the smallest that meets them. */
    String choose(Constraints wanted) {
        return wanted.word(Constraint.INSTANCE_TYPE)
                .map(name -> named(name, wanted))
                .orElseGet(() -> smallest(wanted));
    }

    /** The constraints that an instance of this type is known not to meet. */
    List<Constraint> unmet(String name, Constraints wanted) {
        if (!wanted.word(Constraint.INSTANCE_TYPE).orElse(name).equals(name)) {
            return List.of(Constraint.INSTANCE_TYPE);
        }
        return find(name).map(type -> type.unmet(wanted)).orElse(List.of());
    }

    private String named(String name, Constraints wanted) {
        if (find(name).isEmpty() && (exclusive || !NAME.matcher(name).matches())) {
            List<String> names = types.stream().map(InstanceType::name).toList();
            throw unsupported(
                    "instance type \"" + name + "\" is not offered",
                    exclusive ? "the instance types are " + String.join(", ", names) : "write it like m6i.large");
        }
        List<Constraint> unmet = unmet(name, wanted);
        if (!unmet.isEmpty()) {
            throw unsupported(
                    "instance type " + name + " does not meet the constraint \"" + unmet.get(0) + "\"",
                    "leave one of the two out");
        }
        return name;
    }

    private String smallest(Constraints wanted) {
        String arch = wanted.word(Constraint.ARCH).orElse(types.get(0).arch());
        return types.stream()
                .filter(type -> type.arch().equals(arch) && type.unmet(wanted).isEmpty())
                .min(SIZE)
                .map(InstanceType::name)
                .orElseThrow(() -> unsupported(
                        "no instance type meets the constraints \"" + wanted + "\"",
                        "ask for less, or list a type that does under the provider's instance-types"));
    }

    private static Refusal unsupported(String message, String hint) {
        return Fault.of(ErrorCode.UNSUPPORTED, message)
                .withField("constraints")
                .withHint(hint)
                .refusal();
    }

    /** Their power is the baseline. Nano is left out: usual images do not run well in 512 MiB. */
    private static Stream<InstanceType> burstable(String family, String arch) {
        return Stream.of(
                new InstanceType(family + ".micro", arch, 2, 1024, 20),
                new InstanceType(family + ".small", arch, 2, 2048, 40),
                new InstanceType(family + ".medium", arch, 2, 4096, 40),
                new InstanceType(family + ".large", arch, 2, 8192, 60),
                new InstanceType(family + ".xlarge", arch, 4, 16384, 160),
                new InstanceType(family + ".2xlarge", arch, 8, 32768, 320));
    }

    /** The compute, general and memory families of a generation, with 2, 4 and 8 GiB to a core. */
    private static Stream<InstanceType> steady(String generation, String arch, int mostCores) {
        return IntStream.of(2, 4, 8, 16, 32, 48, 64, 96, 128)
                .filter(cores -> cores <= mostCores)
                .boxed()
                .flatMap(cores -> {
                    String size =
                            generation + "." + (cores == 2 ? "large" : cores == 4 ? "xlarge" : cores / 4 + "xlarge");
                    return Stream.of(
                            new InstanceType("c" + size, arch, cores, 2048L * cores, 0),
                            new InstanceType("m" + size, arch, cores, 4096L * cores, 0),
                            new InstanceType("r" + size, arch, cores, 8192L * cores, 0));
                });
    }
}
