package dev.berth.worker.decider.inventory;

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
     * Something that the stack answers for: an application that it lists, a declared machine, or the machine that a
     * unit has left. A declared machine has several while it is being replaced, oldest first.
     */
    public record Member(
            ResourceType type, String name, @Nullable MachineId machine) {}
}
