package dev.berth.worker.provider.ec2;

import com.google.common.math.LongMath;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.provider.Catalog;
import java.math.RoundingMode;
import java.util.Set;

/** The EBS volume types that serve as pools, and the sizes that each takes. */
enum EbsPool {
    GP3(1, 65_536),
    GP2(1, 16_384),
    ST1(125, 16_384),
    SC1(125, 16_384),
    STANDARD(1, 1024);

    /** The names that requests written for other providers or for Juju use. */
    private static final Set<String> MEANING_GP3 = Set.of("default", "ebs", "ebs-ssd");

    private final long leastGibibytes;
    private final long mostGibibytes;

    EbsPool(long leastGibibytes, long mostGibibytes) {
        this.leastGibibytes = leastGibibytes;
        this.mostGibibytes = mostGibibytes;
    }

    static EbsPool named(String name) {
        return MEANING_GP3.contains(name)
                ? GP3
                : Spelling.find(values(), name)
                        .orElseThrow(() -> Catalog.missingPool(name)
                                .withHint("the pools are " + Spelling.list(values()) + " and the provider's aliases")
                                .refusal());
    }

    /** The smallest volume of this pool that holds the given size. */
    Volume holding(long mebibytes) {
        long gibibytes = Math.max(leastGibibytes, LongMath.divide(mebibytes, 1024, RoundingMode.CEILING));
        if (gibibytes > mostGibibytes) {
            throw new Refusal(
                    ErrorCode.UNSUPPORTED,
                    "a " + this + " volume holds at most " + mostGibibytes + "G, not " + gibibytes + "G");
        }
        return new Volume(toString(), gibibytes * 1024);
    }

    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
