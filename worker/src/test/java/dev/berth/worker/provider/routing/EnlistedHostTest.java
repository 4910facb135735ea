package dev.berth.worker.provider.routing;

import static dev.berth.worker.provider.BackEnds.docker;
import static dev.berth.worker.provider.BackEnds.lxc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraint;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Architectures;
import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.TestModel;
import dev.berth.worker.provider.docker.DockerSettings;
import dev.berth.worker.provider.ssh.SshSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnlistedHostTest {
    private ProviderSettings settings;
    private ProviderRules rules;
    private TestModel model;

    @BeforeEach
    void connect() throws IOException {
        settings = DockerSettings.local(Map.of("DOCKER_HOST", BackEnds.dockerHost()), "local/busybox:1");
        rules = Providers.rules(settings, BackEnds.sshSettings());
        model = new TestModel(Providers.connect(settings, BackEnds.sshSettings()));
    }

    @AfterEach
    void removeWhatWasMade() {
        if (model != null) {
            model.close();
        }
    }

    @Test
    void aHostIsDetectedMarkedForOneMachineAtATimeAndFreedByRemoval() throws IOException {
        Order first = model.machine(host(""));
        Order second = model.machine(host("cores=1 mem=64M"));

        Instance instance = model.ready(first);

        assertThat(instance.base())
                .hasToString(BackEnds.run(Map.of(), "sh", "-c", ". /etc/os-release; echo $ID@$VERSION_ID"));
        assertThat(instance.hardware().amount(Constraint.CORES)).hasToString(BackEnds.run(Map.of(), "nproc"));
        assertThat(instance.hardware().word(Constraint.ARCH))
                .contains(Architectures.normal(System.getProperty("os.arch")));
        assertThat(instance.addresses()).containsExactly("127.0.0.1");
        assertThat(model.ready(first)).isEqualTo(instance);
        assertThat(model.failure(second).message()).endsWith("is already provisioned, as machine 0 of model test");
        assertThat(model.delete(second.target())).isEqualTo(new Answer.Gone());
        assertThat(model.read(first)).isEqualTo(new Answer.Seen(instance, true, List.of()));

        assertThat(model.delete(first.target())).isEqualTo(new Answer.Gone());
        assertThat(model.read(first)).isEqualTo(new Answer.Gone());
        assertThat(model.ready(second)).isEqualTo(instance);
    }

    @Test
    void ofRacingEnlistmentsExactlyOneGetsTheHost() throws IOException {
        MachineSpec spec = host("");
        List<Order> orders = Stream.generate(() -> model.machine(spec)).limit(4).toList();

        assertThat(TestModel.together(orders, model::create))
                .filteredOn(Answer.Ready.class::isInstance)
                .hasSize(1);
    }

    @Test
    void aHostThatIsTooSmallIsRefusedAndLeftUnmarked() throws IOException {
        Order order = model.machine(host("mem=1P"));

        assertThat(model.failure(order).message()).contains("cannot honour the constraint \"mem\"");
        assertThat(model.has(order)).isFalse();
    }

    @Test
    void aHostThatFailedOnAnUnknownKeyCanBeRemoved(@TempDir Path empty) throws IOException {
        SshSettings ssh =
                BackEnds.sshSettings(BackEnds.sshFolder().resolve("client_key"), empty.resolve("known_hosts"));
        try (TestModel wary = new TestModel(Providers.connect(settings, ssh))) {
            Order order = wary.machine(host(""));

            assertThat(wary.failure(order).code()).isEqualTo(ErrorCode.PROVIDER_REFUSED);
            assertThat(wary.delete(order.target())).isEqualTo(new Answer.Gone());
        }
    }

    @Test
    void aCallWithBothKindsOfMachineIsAnsweredInOrder() throws IOException {
        MachineSpec plain = rules.check(MachineSpec.of(Base.DEFAULT), FakeSite.topLevel());
        List<Order> orders = List.of(model.machine(host("")), model.machine(plain));

        assertThat(TestModel.settle(() -> model.provider().create(model.ref(), orders)))
                .extracting(answer -> ((Answer.Ready) answer).instance().id())
                .containsExactly(
                        "ssh:" + BackEnds.sshHost().endpoint(),
                        orders.get(1).target().name());
    }

    @Test
    void aHostRunsDockerAndLxdContainersSideBySide() throws IOException {
        Order parent = model.machine(host(""));
        Instance host = model.ready(parent);
        List<Order> containers = Stream.of(ContainerType.DOCKER, ContainerType.LXD)
                .map(type -> model.container(
                        parent, host, type, rules.check(MachineSpec.of(Base.DEFAULT), FakeSite.nested(true, type))))
                .toList();
        List<Target> targets = containers.stream().map(Order::target).toList();

        List<Instance> inside = TestModel.together(containers, model::ready);

        assertThat(docker("ps", "--format={{.Names}}")).contains(inside.get(0).id());
        assertThat(lxc("list", "--format=csv", "--columns=ns"))
                .contains(inside.get(1).id() + ",RUNNING");
        assertThat(model.provider().present(model.ref(), targets)).isEqualTo(targets);
        assertThat(TestModel.together(targets, model::delete)).containsOnly(new Answer.Gone());
        assertThat(docker("ps", "--all") + lxc("list"))
                .doesNotContain(parent.target().name());
    }

    private MachineSpec host(String constraints) throws IOException {
        MachineSpec wanted = MachineSpec.of(Base.DEFAULT).toBuilder()
                .ssh(BackEnds.sshHost())
                .constraints(Constraints.parse(constraints))
                .build();
        return rules.check(wanted, FakeSite.topLevel());
    }
}
