package dev.berth.worker.action;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;

/**
 * Names one intended instance, for good: member {@code index} of a launch of {@code size} like machines. A launch's
 * membership commits before any call, so a provider may make all of it at once and pick each member by its index.
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
@JsonPropertyOrder({"launch", "index", "size"})
public record Token(long launch, int index, int size) {
    /** What the members of the launch share; at most 56 characters. */
    public String launchText(ModelRef model) {
        return model.uuid() + "-" + launch;
    }

    /** What the instance and its volumes are marked with. */
    public String text(ModelRef model) {
        return launchText(model) + "-" + index;
    }
}
