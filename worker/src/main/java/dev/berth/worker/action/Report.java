package dev.berth.worker.action;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;

/** One record of the outcomes topic. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
public sealed interface Report {
    record Outcomes(ModelRef model, List<Outcome> outcomes) implements Report {}

    /** One of the partition's timers may be due. */
    record Tick() implements Report {}
}
