package dev.berth.worker.action;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.time.Duration;
import java.util.List;

/** How one provider call went. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
public sealed interface Answer {
    /** It is running and, if it has a network, has an address. */
    record Ready(Instance instance) implements Answer {}

    /**
     * A read found it.
     *
     * @param resized the fields that differ from the specification, such as {@code constraints.mem}
     */
    record Seen(Instance instance, boolean running, List<String> resized) implements Answer {}

    /** There is no such instance, nor any volume of it: after a delete, or in answer to a read or an update. */
    record Gone() implements Answer {}

    /** Ask again. {@code waitingFor} completes "still waiting for", as in "an address". */
    record InProgress(Duration askAgainIn, String waitingFor) implements Answer {}

    /**
     * The call failed. The fault's code says what follows: {@code provider-unavailable} is tried again with the same
     * token, and any other, {@code out-of-capacity} included, fails the item.
     */
    record Failed(Fault fault) implements Answer {
        public boolean isTransient() {
            return fault.code() == ErrorCode.PROVIDER_UNAVAILABLE;
        }
    }

    /** Of the targets that a sweep asked about, the positions of those that still have an instance or a volume. */
    record Swept(List<Integer> present) implements Answer {}

    record Surveyed(ProviderFacts facts) implements Answer {}
}
