package dev.berth.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import java.util.Optional;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

public final class Refusals {
    private Refusals() {}

    /** The fault of a call that must be refused. */
    public static Fault faultOf(ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        assertThat(thrown).isInstanceOf(Refusal.class);
        return ((Refusal) thrown).fault();
    }

    /** Empty if refused. Any other exception fails the test. */
    public static <T> Optional<T> accepted(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (Refusal refusal) {
            assertThat(refusal.fault().message()).isNotBlank().hasSizeLessThanOrEqualTo(1000);
            return Optional.empty();
        }
    }
}
