package dev.berth.worker.execute;

import dev.berth.schemas.placement.SshAddress;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task of an action. {@code done} is run once its outcome is safely in Kafka. */
public record Job(Action action, Action.Task task, Runnable done) {
    /** Jobs of one kind can share a provider call. */
    record Kind(
            ModelRef model,
            Class<?> call,
            List<Host> hosts,
            @Nullable SshAddress ssh) {
        /** The top-level machine whose limit the call counts against. */
        @Nullable
        String host() {
            return hosts.isEmpty() ? null : model.uuid() + "/" + hosts.get(0).machine();
        }
    }

    /** Jobs for one instance run in order. */
    record Lane(String model, Token token) {}

    Kind kind() {
        Target target =
                task.call() instanceof Call.Sweep sweep ? sweep.targets().get(0) : target();
        return new Kind(
                action.model(),
                task.call().getClass(),
                target == null ? List.of() : target.hosts(),
                target == null ? null : target.ssh());
    }

    @Nullable
    Lane lane() {
        Target target = target();
        return target == null ? null : new Lane(action.model().uuid(), target.token());
    }

    @Nullable
    Target target() {
        return task.call() instanceof Call.OnInstance call ? call.target() : null;
    }
}
