package dev.berth.worker.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.placement.Constraints;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.transport.Dialer;
import dev.berth.worker.provider.transport.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What LXD and Docker promise beyond the contract: their instances have unique names and take several calls to make. */
public abstract class DaemonContract extends ProviderContract {
    protected abstract Dialer dialer();

    protected abstract Provider connect(Dialer dialer);

    /** The names of the daemon's instances and volumes that begin so, by its own client, once it is at rest. */
    protected abstract List<String> namesBeginning(String name);

    /** Makes a running instance that is not Berth's. */
    protected abstract void makeByHand(String name);

    protected abstract void stopByHand(String name);

    /** Leaves its volumes. */
    protected abstract void deleteByHand(String name);

    @Test
    void aCreateThatWasCutOffAtAnyCallIsFinishedByTheNext() throws IOException {
        for (int calls = 1; ; calls++) {
            Order order = model.machine(withDisks());
            if (createUntilKilled(order, calls)) {
                assertThat(calls).isGreaterThan(5);
                return;
            }
            String name = model.ready(order).id();
            assertThat(namesBeginning(name)).containsExactlyInAnyOrder(name, name + "-d0", name + "-d1");
            model.delete(order.target());
        }
    }

    @Test
    void aDeleteStraightAfterACreateWasCutOffAtAnyCallLeavesNothing() throws IOException {
        boolean finished = false;
        for (int calls = 1; !finished; calls++) {
            Order order = model.machine(withDisks());
            finished = createUntilKilled(order, calls);

            assertThat(model.delete(order.target())).isEqualTo(new Answer.Gone());
            assertThat(namesBeginning(order.target().name())).isEmpty();
        }
    }

    @Test
    void aSweepFindsAVolumeThatHasNoInstance() throws IOException {
        Order order = model.machine(withDisks());
        assertThat(model.has(order)).isFalse();
        String name = model.ready(order).id();

        deleteByHand(name);

        assertThat(namesBeginning(name)).containsExactlyInAnyOrder(name + "-d0", name + "-d1");
        assertThat(model.has(order)).isTrue();
    }

    @Test
    void racingCreatesOfOneMachineMakeOneInstance() throws IOException {
        Order order = model.machine(withDisks());

        List<Instance> instances = TestModel.together(Collections.nCopies(4, order), model::ready);

        String name = order.target().name();
        assertThat(instances).extracting(Instance::id).containsOnly(name);
        assertThat(namesBeginning(name)).containsExactlyInAnyOrder(name, name + "-d0", name + "-d1");
    }

    @Test
    void somebodyElsesInstanceIsAConflictUntilItIsImported() throws IOException {
        Order order = model.machine(withDisks());
        Target target = order.target();
        makeByHand(target.name());

        assertThat(model.failure(order).code()).isEqualTo(ErrorCode.INSTANCE_CONFLICT);
        assertThat(model.update(order)).isEqualTo(new Answer.Gone());
        assertThat(model.delete(target)).isEqualTo(new Answer.Gone());
        assertThat(namesBeginning(target.name())).containsExactly(target.name());

        Order imported = new Order(
                new Target(target.machine(), target.token(), "unused", List.of(), null, List.of(), target.name()),
                plain(),
                0);
        assertThat(model.ready(imported).id()).isEqualTo(target.name());
        assertThat(model.has(imported)).isTrue();
        assertThat(model.delete(imported.target())).isEqualTo(new Answer.Gone());
        assertThat(namesBeginning(target.name())).isEmpty();
        assertThat(model.failure(imported).code()).isEqualTo(ErrorCode.NOT_FOUND);
    }

    @Test
    void aReadShowsDriftAndAnUpdateRepairsIt() throws IOException {
        Order order = model.machine(checked(spec -> spec.constraints(Constraints.parse("mem=64M"))));
        String name = model.ready(order).id();
        Order larger =
                new Order(order.target(), checked(spec -> spec.constraints(Constraints.parse("mem=128M cores=1"))), 0);
        assertThat(rules.replacedBy(order.spec(), larger.spec(), order.target().machine()))
                .isEmpty();
        stopByHand(name);

        assertThat(model.read(larger))
                .isEqualTo(new Answer.Seen(
                        Instance.of(name, List.of()), false, List.of("constraints.cores", "constraints.mem")));
        Answer.Ready repaired = (Answer.Ready) model.update(larger);

        assertThat(model.read(larger)).isEqualTo(new Answer.Seen(repaired.instance(), true, List.of()));
    }

    @Test
    void anotherArchitectureIsRefusedBeforeAnythingIsMade() throws IOException {
        Order order = model.machine(checked(spec -> spec.constraints(Constraints.parse("arch=s390x"))));

        assertThat(model.failure(order).message()).contains("\"arch\"");
        assertThat(model.has(order)).isFalse();
    }

    @Test
    void aDaemonThatCannotBeReachedIsATransientFailureThatNamesIt() throws IOException {
        try (Provider unreachable = connect(() -> new Endpoint.UnixSocket(Path.of("/nonexistent/socket")).dial(null))) {
            assertThat(unreachable.create(model.ref(), List.of(model.machine(plain()))))
                    .singleElement()
                    .isInstanceOfSatisfying(Answer.Failed.class, failed -> {
                        assertThat(failed.isTransient()).isTrue();
                        assertThat(failed.fault().message()).contains("/nonexistent/socket");
                    });
        }
    }

    private boolean createUntilKilled(Order order, int calls) throws IOException {
        try (Provider doomed = connect(new Tap(dialer(), calls))) {
            Answer answer = doomed.create(model.ref(), List.of(order)).get(0);
            if (answer instanceof Answer.Failed failed) {
                assertThat(failed.fault().message()).isEqualTo("killed");
            }
            return answer instanceof Answer.Ready;
        }
    }
}
