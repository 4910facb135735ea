package dev.berth.worker.action;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** One bounded piece of provider work, safe to repeat. {@code spec} is a position in the action's list of them. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "do")
public sealed interface Call {
    /** A call about one instance. */
    interface OnInstance {
        Target target();
    }

    /** One that also says what the instance should be. */
    interface WithSpec extends OnInstance {
        int spec();
    }

    /** {@code since} is when it was first asked for, in epoch milliseconds. */
    record Create(Target target, int spec, long since) implements Call, WithSpec {}

    record Update(Target target, int spec) implements Call, WithSpec {}

    record Read(Target target, int spec) implements Call, WithSpec {}

    record Delete(Target target) implements Call, OnInstance {}

    /** Asks which of these abandoned targets, all in the same hosts, exist. It only lists. */
    record Sweep(List<Target> targets) implements Call {}

    record Survey() implements Call {}
}
