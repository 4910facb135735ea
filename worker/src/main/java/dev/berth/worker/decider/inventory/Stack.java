package dev.berth.worker.decider.inventory;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.schemas.placement.MachineId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A named bundle applied to a model.
 *
 * @param run its latest apply or destroy, which others wait for while it runs
 * @param halted the applications whose rolling replacement that run has given up
 */
public record Stack(String name, long run, long position, Set<String> halted) {
    /**
     * Something that the stack answers for: an application that it lists, or a declared machine, which has several while
     * it is being replaced, oldest first.
     *
     * @param vacated marks instead a machine that the named resource has left, and that goes once it is empty
     */
    public record Member(
            ResourceType type,
            String name,
            @Nullable MachineId machine,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean vacated) {}
}
