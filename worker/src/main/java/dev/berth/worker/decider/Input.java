package dev.berth.worker.decider;

import dev.berth.schemas.error.Fault;
import dev.berth.schemas.request.Request;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Outcome;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that can happen to a partition. */
public sealed interface Input {
    /** What is known of any record that names a request, valid or not. */
    record Sender(String model, String id, @Nullable String nonce, String name, Map<String, String> trace) {}

    record Submitted(Sender sender, Request request) implements Input {}

    /** A record that names a request, but is not one. */
    record Malformed(Sender sender, String op, Fault fault) implements Input {}

    record Answered(ModelRef model, List<Outcome> outcomes) implements Input {}

    record TimerDue(long timer) implements Input {}
}
