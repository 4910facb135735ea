package dev.berth.worker.provider.routing;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Host;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.transport.HostTrouble;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** The containers of one runtime in one parent: the runtime's own driver, and what the parent's troubles mean for them. */
record Containers(Driver driver, ContainerRuntime runtime, Shell parent, Host host) implements Driver {
    /** How long a runtime that is installed may take to answer, on a host that shows no sign of booting. */
    private static final Duration START_UP = Duration.ofMinutes(2);

    private static final Pattern UNPREPARED = Pattern.compile("(?i)not found|no root device");

    @Override
    public Answer create(ModelRef model, Order order) throws IOException {
        try {
            return driver.create(model, order);
        } catch (HostTrouble trouble) {
            boolean overdue = System.currentTimeMillis() - order.since() > START_UP.toMillis();
            return switch (trouble.kind()) {
                case GONE -> new Answer.Failed(unavailable(trouble));
                case NO_RUNTIME -> cannotHost(trouble);
                case RUNTIME_DOWN -> overdue ? cannotHost(trouble) : waitFor(trouble);
                case STOPPED -> waitFor(trouble);
            };
        } catch (Refusal refusal) {
            // A runtime answers before its pools, profiles and images are there.
            if (UNPREPARED.matcher(refusal.fault().message()).find() && runtime.isBeingSetUp(parent)) {
                throw runtime.booting(host);
            }
            throw refusal;
        }
    }

    @Override
    public Answer update(ModelRef model, Order order) throws IOException {
        try {
            return driver.update(model, order);
        } catch (HostTrouble trouble) {
            return leavesNoContainer(trouble) ? new Answer.Gone() : waitFor(trouble);
        }
    }

    @Override
    public Answer read(ModelRef model, Order order) throws IOException {
        try {
            return driver.read(model, order);
        } catch (HostTrouble trouble) {
            if (trouble.kind() == HostTrouble.Kind.RUNTIME_DOWN) {
                throw trouble;
            }
            return leavesNoContainer(trouble)
                    ? new Answer.Gone()
                    : new Answer.Seen(Instance.of(order.target().instanceName(), List.of()), false, List.of());
        }
    }

    @Override
    public Answer delete(ModelRef model, Target target) throws IOException {
        try {
            return driver.delete(model, target);
        } catch (HostTrouble trouble) {
            return switch (trouble.kind()) {
                case GONE, NO_RUNTIME -> new Answer.Gone();
                case STOPPED -> new Answer.Failed(unavailable(trouble).withHint("start it, then remove the container"));
                case RUNTIME_DOWN -> waitFor(trouble);
            };
        }
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) throws IOException {
        try {
            return driver.present(model, targets);
        } catch (HostTrouble trouble) {
            if (leavesNoContainer(trouble)) {
                return List.of();
            }
            throw trouble;
        }
    }

    @Override
    public void close() {
        driver.close();
    }

    private static boolean leavesNoContainer(HostTrouble trouble) {
        return trouble.kind() == HostTrouble.Kind.GONE || trouble.kind() == HostTrouble.Kind.NO_RUNTIME;
    }

    private static Answer waitFor(HostTrouble trouble) {
        return new Answer.InProgress(Duration.ofSeconds(1), "its host: " + trouble.getMessage());
    }

    private static Fault unavailable(HostTrouble trouble) {
        return Fault.of(ErrorCode.MACHINE_UNAVAILABLE, String.valueOf(trouble.getMessage()));
    }

    private Answer cannotHost(HostTrouble trouble) {
        return new Answer.Failed(Fault.of(ErrorCode.UNSUPPORTED, String.valueOf(trouble.getMessage()))
                .withField("placement")
                .withHint("give the parent an image or user data that sets " + runtime + " up"));
    }
}
