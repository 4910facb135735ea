package dev.berth.worker.provider.ec2;

import com.google.common.primitives.Ints;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One RunInstances request. It asks for every member of a launch from {@code first} on, and its instance with launch
 * index i is member {@code first + i}.
 *
 * <p>A launch is usually one part. When EC2 grants fewer than were asked for, the next part starts where that one
 * ended. What a token was granted never changes, so every worker arrives at the same parts.
 */
record LaunchPart(String launch, int first) {
    private static final String SEPARATOR = "+";

    /** The part that made an instance. Empty for one that merely has the launch's tags, such as a copy. */
    static Optional<LaunchPart> of(String launch, @Nullable String clientToken) {
        if (launch.equals(clientToken)) {
            return Optional.of(new LaunchPart(launch, 0));
        }
        return Optional.ofNullable(clientToken)
                .filter(token -> token.startsWith(launch + SEPARATOR))
                .map(token -> Ints.tryParse(token.substring((launch + SEPARATOR).length())))
                .map(first -> new LaunchPart(launch, first));
    }

    String clientToken() {
        return first == 0 ? launch : launch + SEPARATOR + first;
    }
}
