package dev.berth.worker.provider.docker;

import static dev.berth.worker.provider.BackEnds.docker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.DaemonContract;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.Tap;
import dev.berth.worker.provider.TestModel;
import dev.berth.worker.provider.transport.Dialer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DockerProviderTest extends DaemonContract {
    private static final String IMAGE = "local/busybox:1";

    @Override
    protected DockerSettings settings() {
        return (DockerSettings) BackEnds.bind(
                ProviderSettings.class,
                "{'type': 'docker', 'endpoint': '%s', 'images': {'default': '%s'}, 'networks': ['berth-front', 'berth-back', 'none']}",
                BackEnds.dockerHost(),
                IMAGE);
    }

    @Override
    protected Dialer dialer() {
        return settings().dialer();
    }

    @Override
    protected Provider connect(Dialer dialer) {
        return new DockerProvider(dialer);
    }

    @Override
    protected List<String> namesBeginning(String name) {
        return Stream.of(docker("ps", "--all", "--format={{.Names}}"), docker("volume", "ls", "--quiet"))
                .flatMap(String::lines)
                .filter(each -> each.equals(name) || each.startsWith(name + "-"))
                .toList();
    }

    @Override
    protected void makeByHand(String name) {
        docker("run", "--detach", "--name", name, IMAGE);
    }

    @Override
    protected void stopByHand(String name) {
        docker("stop", name);
    }

    @Override
    protected void deleteByHand(String name) {
        docker("rm", "--force", name);
    }

    @Test
    void aContainerGetsItsLimitsLabelsDisksAndMarks() throws IOException {
        Order order = model.machine(checked(spec -> spec.constraints(Constraints.parse("mem=64M cores=1"))
                .labels(Map.of("role", "cache"))
                .volumes(List.of(new Volume("", 0)))));

        Instance instance = model.ready(order);

        String format =
                "{{.HostConfig.Memory}} {{.HostConfig.NanoCpus}} {{.Config.Labels.role}} {{.NetworkSettings.IPAddress}}"
                        + " {{index .Config.Labels \"berth.token\"}} {{(index .Mounts 0).Destination}}";
        assertThat(docker("inspect", "--format", format, instance.id()))
                .isEqualTo(
                        "67108864 1000000000 cache %s %s /mnt/disk0",
                        instance.addresses().get(0), order.target().token().text(model.ref()));
    }

    @Test
    void aMachineRunsItsImagesCommandAndStaysUpWhenThatEnds() throws IOException {
        Order seed = model.machine(plain());
        String image = "local/brief:" + model.ref().uuid();
        docker(
                "commit",
                "--change",
                "ENTRYPOINT [\"touch\"]",
                "--change",
                "CMD [\"/it ran\"]",
                model.ready(seed).id(),
                image);
        Order order = model.machine(checked(spec -> spec.image(image)));

        String name = model.ready(order).id();

        await().until(() -> docker("exec", name, "ls", "/").contains("it ran"));
        assertThat(docker("inspect", "--format", "{{.State.Status}} {{.RestartCount}}", name))
                .isEqualTo("running 0");
        model.delete(order.target());
        docker("rmi", image);
    }

    @Test
    void aContainerJoinsEachOfItsNetworks() throws IOException {
        Order order = model.machine(checked(spec -> spec.networks(List.of("berth-front", "berth-back"))));
        assertThat(model.failure(order).message()).isEqualTo("network \"berth-front\" not found");
        docker("network", "create", "--subnet=192.0.2.0/25", "berth-front");
        docker("network", "create", "--subnet=192.0.2.128/25", "berth-back");
        try {
            assertThat(model.ready(order).addresses()).containsExactlyInAnyOrder("192.0.2.2", "192.0.2.130");
        } finally {
            model.delete(order.target());
            docker("network", "rm", "berth-front", "berth-back");
        }
    }

    @Test
    void somebodyElsesVolumeIsAConflictAndIsKept() throws IOException {
        Order order = model.machine(withDisks());
        String volume = docker("volume", "create", order.target().volumeName(1));

        assertThat(model.failure(order).message()).startsWith("volume " + volume + " already exists");
        model.delete(order.target());

        assertThat(namesBeginning(order.target().name())).containsExactly(volume);
        docker("volume", "rm", volume);
    }

    @Test
    void whatTheEngineCannotHonourFailsForGoodAndLeavesNothing() throws IOException {
        Order sized = model.machine(checked(spec -> spec.volumes(List.of(new Volume("", 1024)))));
        Order huge = model.machine(checked(spec -> spec.constraints(Constraints.parse("cores=4096"))));

        assertThat(model.failure(sized).message()).contains("a disk's size");
        assertThat(model.failure(huge).code()).isEqualTo(ErrorCode.PROVIDER_REFUSED);
        assertThat(model.provider().present(model.ref(), List.of(sized.target(), huge.target())))
                .isEmpty();
    }

    @Test
    void manyCreatesOfAnImageThatTheEngineLacksPullItOnce() throws IOException {
        Tap tap = new Tap(dialer());
        try (TestRegistry unused = new TestRegistry(IMAGE);
                TestModel tapped = new TestModel(connect(tap))) {
            MachineSpec spec =
                    checked(each -> each.image(TestRegistry.image("whole")).networks(List.of("none")));
            List<Order> orders =
                    Stream.generate(() -> tapped.machine(spec)).limit(50).toList();

            assertThat(TestModel.together(orders, tapped::ready)).hasSize(50).doesNotHaveDuplicates();

            assertThat(tap.requests("POST /v1."))
                    .filteredOn(request -> request.contains("/images/create"))
                    .singleElement()
                    .asString()
                    .contains("%3Alatest ");
        }
    }

    @Test
    void aRegistryThatCannotBeReachedFailsTheMachineAtOnce() throws IOException {
        Fault fault = model.failure(model.machine(checked(spec -> spec.image(TestRegistry.image("unserved")))));

        assertThat(fault.code()).isEqualTo(ErrorCode.PROVIDER_REFUSED);
        assertThat(fault.message()).startsWith("cannot pull the image").contains("connection refused");
    }

    @Test
    void aPullThatFailsInsideASuccessfulAnswerFailsTheMachine() throws IOException {
        try (TestRegistry unused = new TestRegistry(IMAGE)) {
            Order order = model.machine(checked(spec -> spec.image(TestRegistry.image("torn"))));

            assertThat(model.failure(order).message())
                    .startsWith("cannot pull the image")
                    .contains("verification failed");
        }
    }
}
