package dev.berth.worker.decider.inventory;

import com.google.common.collect.Sets;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.decider.state.Draft;
import dev.berth.worker.decider.state.Table;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A model's stacks. Members are added before anything is made, so the record is true at every moment. */
public final class Stacks {
    private final Inventory inventory;
    private final Table<String> names;

    Stacks(Inventory inventory) {
        this.inventory = inventory;
        this.names = inventory.table("stacks", String.class, 128);
    }

    public @Nullable Stack find(String name) {
        return cell(name).get();
    }

    public Stack get(String name) {
        Stack stack = find(name);
        if (stack == null) {
            throw Fault.of(ErrorCode.STACK_NOT_FOUND, "stack \"" + name + "\" not found")
                    .withField("stack")
                    .withHint(
                            names.isEmpty()
                                    ? "the model has no stacks"
                                    : "the model's stacks are: "
                                            + names.values().limit(20).collect(Collectors.joining(", ")))
                    .refusal();
        }
        return stack;
    }

    /** Gives the stack, which may be new, to a run. */
    public void begin(String name, long run) {
        Stack stack = find(name);
        cell(name).set(new Stack(name, run, stack == null ? names.append(name) : stack.position(), Set.of()));
    }

    public void halt(String name, String application) {
        Stack stack = find(name);
        if (stack != null) {
            cell(name)
                    .set(new Stack(
                            name,
                            stack.run(),
                            stack.position(),
                            Sets.union(stack.halted(), Set.of(application)).immutableCopy()));
        }
    }

    public Table<Stack.Member> members(String name) {
        return inventory.table("stack-members/" + name, Stack.Member.class, 128);
    }

    public void remove(String name) {
        names.remove(get(name).position());
        members(name).clear();
        cell(name).set(null);
    }

    void clear() {
        names.values().forEach(this::remove);
    }

    private Draft.Cell<Stack> cell(String name) {
        return inventory.cell("stack/" + name, Stack.class);
    }
}
