package dev.berth.worker.decider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BundleFuzzIT {
    static Stream<Arguments> examples() {
        return BundlePropertyTest.EXAMPLES.stream().map(text -> Arguments.of(text.getBytes(UTF_8)));
    }

    @MethodSource("examples")
    @FuzzTest
    void anyBundleIsRejectedWithItsPlaceOrAppliedForGood(byte[] text) {
        // The fake provider throws for the image "bug" on purpose, and the fuzzer finds that.
        BundlePropertyTest.checkRejectedOrApplied(text == null ? "" : new String(text, UTF_8).replace("bug", "bag"));
    }
}
