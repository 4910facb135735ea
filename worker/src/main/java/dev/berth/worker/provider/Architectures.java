package dev.berth.worker.provider;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import java.util.Map;

/** Processor architectures, which the kernel, Docker and the {@code arch} constraint each spell in their own way. */
public final class Architectures {
    private static final Map<String, String> SPELLINGS = Map.of(
            "x86_64", "amd64",
            "aarch64", "arm64",
            "ppc64le", "ppc64el",
            "i686", "i386",
            "386", "i386",
            "armv7l", "armhf",
            "arm", "armhf");

    private Architectures() {}

    /** As the constraint spells it. */
    public static String normal(String reported) {
        return SPELLINGS.getOrDefault(reported, reported);
    }

    /** Refuses an {@code arch} constraint that the host does not meet. */
    public static void require(Constraints wanted, String reported) {
        String actual = normal(reported);
        if (!wanted.word(Constraint.ARCH).orElse(actual).equals(actual)) {
            throw Fault.of(ErrorCode.UNSUPPORTED, "cannot honour the constraint \"arch\": the host is " + actual)
                    .withField("constraints")
                    .refusal();
        }
    }
}
