package dev.berth.schemas.placement;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Sizes in MiB, rounded up. */
final class Sizes {
    private static final String SUFFIXES = "MGTPEZY";

    private Sizes() {}

    /** Empty if the size does not fit 64 bits. No suffix means MiB. */
    static OptionalLong mebibytes(String number, @Nullable String suffix) {
        int power = suffix == null ? 0 : SUFFIXES.indexOf(suffix);
        BigDecimal size = new BigDecimal(number)
                .multiply(BigDecimal.valueOf(1024).pow(power))
                .setScale(0, RoundingMode.CEILING);
        return size.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0
                ? OptionalLong.empty()
                : OptionalLong.of(size.longValue());
    }
}
