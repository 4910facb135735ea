package dev.berth.worker.provider.ssh;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Existing hosts as machines. The marker stands for the instance: nothing else on a host is made or removed. */
public record Enlistment(SshConnector connector) implements Driver {
    @Override
    public Answer create(ModelRef model, Order order) throws IOException {
        Target target = order.target();
        HostReport report = HostReport.look(shell(target));
        if (!report.isMarked()) {
            fit(report, order);
            report = HostReport.mark(shell(target), model, target);
        }
        if (!report.isMarked()) {
            throw new Refusal(
                    ErrorCode.PROVIDER_REFUSED,
                    "cannot write a marker on " + endpoint(target) + ", in /var/lib/berth or ~/.berth");
        }
        if (!report.belongsTo(model, target)) {
            throw Fault.of(
                            ErrorCode.INSTANCE_CONFLICT,
                            "host " + endpoint(target) + " is already provisioned, as " + report.owner())
                    .withHint("remove that machine first; if its model is no more, delete " + report.markerFile()
                            + " on the host")
                    .refusal();
        }
        return new Answer.Ready(fit(report, order));
    }

    @Override
    public Answer update(ModelRef model, Order order) throws IOException {
        HostReport report = HostReport.look(shell(order.target()));
        return report.belongsTo(model, order.target()) ? new Answer.Ready(fit(report, order)) : new Answer.Gone();
    }

    @Override
    public Answer read(ModelRef model, Order order) throws IOException {
        HostReport report = HostReport.look(shell(order.target()));
        List<String> shrunk = report.shortOf(order.spec().constraints()).stream()
                .map(key -> "constraints." + key)
                .toList();
        return report.belongsTo(model, order.target())
                ? new Answer.Seen(instance(report, order.target()), true, shrunk)
                : new Answer.Gone();
    }

    @Override
    public Answer delete(ModelRef model, Target target) throws IOException {
        if (!mayBeMarked(target)) {
            return new Answer.Gone();
        }
        try {
            HostReport report = HostReport.clear(shell(target), model, target);
            if (report.belongsTo(model, target)) {
                throw new Refusal(
                        ErrorCode.PROVIDER_REFUSED, "cannot remove " + report.markerFile() + " on " + endpoint(target));
            }
            return new Answer.Gone();
        } catch (Refusal refusal) {
            throw refusal.fault()
                    .withHint("put that right, or remove the machine with keepInstance, which leaves its marker")
                    .refusal();
        }
    }

    @Override
    public List<Target> present(ModelRef model, List<Target> targets) throws IOException {
        List<Target> present = new ArrayList<>();
        for (Target target : targets) {
            if (mayBeMarked(target) && HostReport.look(shell(target)).belongsTo(model, target)) {
                present.add(target);
            }
        }
        return present;
    }

    /** Berth has never logged in to a host whose key it does not know, so a mistyped one can be removed. */
    private boolean mayBeMarked(Target target) {
        return connector.knows(address(target));
    }

    private static Instance fit(HostReport report, Order order) {
        Constraints wanted = order.spec().constraints();
        report.shortOf(wanted).stream().findFirst().ifPresent(key -> {
            throw Fault.of(
                            ErrorCode.UNSUPPORTED,
                            "host " + endpoint(order.target()) + " cannot honour the constraint \"" + key
                                    + "\": it has " + report.hardware())
                    .withField("constraints")
                    .refusal();
        });
        return instance(report, order.target());
    }

    private static Instance instance(HostReport report, Target target) {
        try {
            return new Instance(
                    "ssh:" + endpoint(target),
                    List.of(address(target).host()),
                    report.hardware(),
                    Base.parse(report.base()));
        } catch (Refusal unreadable) {
            throw new Refusal(
                    ErrorCode.UNSUPPORTED, "cannot tell the base of " + endpoint(target) + " from its /etc/os-release");
        }
    }

    private Shell shell(Target target) {
        return connector.shell(address(target));
    }

    private static String endpoint(Target target) {
        return address(target).endpoint();
    }

    private static SshAddress address(Target target) {
        return requireNonNull(target.ssh());
    }
}
