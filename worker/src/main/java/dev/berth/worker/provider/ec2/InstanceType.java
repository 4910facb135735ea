package dev.berth.worker.provider.ec2;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.worker.provider.Settings;
import java.util.List;
import java.util.stream.Stream;

/**
 * One entry of the catalogue that machines are sized from.
 *
 * @param mem in MiB
 * @param cpuPower what it can sustain, where 100 is one full core; by default, all of its cores
 */
public record InstanceType(
        String name,
        String arch,
        int cores,
        long mem,
        @JsonProperty("cpu-power") long cpuPower) {
    static final String AMD64 = "amd64";
    static final String ARM64 = "arm64";

    public InstanceType {
        name = Settings.required("name", name);
        arch = requireNonNullElse(arch, AMD64);
        if (!arch.equals(AMD64) && !arch.equals(ARM64)) {
            throw Refusal.invalid("arch", "the arch of " + name + " must be amd64 or arm64");
        }
        if (cores < 1 || mem < 1 || cpuPower < 0) {
            throw Refusal.invalid("name", name + " needs cores and mem (in MiB) above 0, and no negative cpu-power");
        }
        cpuPower = cpuPower == 0 ? 100L * cores : cpuPower;
    }

    /** The constraints that ask for something that this type lacks. */
    List<Constraint> unmet(Constraints wanted) {
        return Stream.of(Constraint.ARCH, Constraint.CORES, Constraint.CPU_POWER, Constraint.MEM)
                .filter(key -> switch (key) {
                    case CORES -> wanted.amount(key) > cores;
                    case CPU_POWER -> wanted.amount(key) > cpuPower;
                    case MEM -> wanted.amount(key) > mem;
                    default -> !wanted.word(key).orElse(arch).equals(arch);
                })
                .toList();
    }

    Constraints hardware() {
        return Constraints.parse("arch=" + arch + " cores=" + cores + " cpu-power=" + cpuPower + " mem=" + mem);
    }
}
