package dev.berth.worker.provider.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.TestModel;
import dev.berth.worker.provider.ssh.SshSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The host is the real test sshd. Only the cloud that is said to have made it is a stand-in. */
class ContainersOnCloudHostTest {
    private static final Instance HOST = Instance.of("i-0123456789abcdef0", List.of("192.0.2.9", "127.0.0.1"));

    private final Cloud cloud = new Cloud();

    @TempDir
    Path scratch;

    @Test
    void aNewHostIsTrustedOnlyByTheKeysOnItsConsoleWhichAreKept() throws IOException {
        try (TestModel model = connect()) {
            Order container = container(model, HOST);
            assertThat(model.provider().create(model.ref(), List.of(container)))
                    .containsExactly(new Answer.InProgress(
                            Duration.ofSeconds(5), "machine 0 to print its ssh host keys on its console"));

            cloud.print("host_key.pub");
            assertThat(BackEnds.docker(
                            "ps",
                            "--format={{.Names}}",
                            "--filter=name=" + model.ready(container).id()))
                    .isNotEmpty();

            cloud.console = "";
            try (TestModel restarted = connect()) {
                assertThat(restarted.provider().present(model.ref(), List.of(container.target())))
                        .hasSize(1);
            }
        }
    }

    @Test
    void anotherHostAtTheAddressIsRefusedAndOnceTheInstanceIsGoneSoIsItsContainer() throws IOException {
        cloud.print("client_key.pub");
        try (TestModel model = connect()) {
            Order container = container(model, HOST);
            assertThat(model.failure(container).message()).contains("has changed");
            assertThat(model.delete(container.target())).isInstanceOf(Answer.Failed.class);

            cloud.exists = false;

            assertThat(model.delete(container.target())).isEqualTo(new Answer.Gone());
        }
    }

    @Test
    void aHostWithNoAllowedAddressIsNeverDialled() throws IOException {
        try (TestModel model = connect()) {
            assertThat(model.failure(container(model, Instance.of(HOST.id(), List.of("192.0.2.9"))))
                            .message())
                    .isEqualTo("host [192.0.2.9] of machine 0 is not on the ssh allow list");
        }
    }

    private TestModel connect() throws IOException {
        SshSettings ssh =
                BackEnds.sshSettings(BackEnds.sshFolder().resolve("client_key"), scratch.resolve("known_hosts"));
        return new TestModel(new RoutedProvider(cloud, new Guests(cloud, ssh)));
    }

    private static Order container(TestModel model, Instance host) {
        MachineSpec spec = MachineSpec.of(Base.DEFAULT).toBuilder()
                .image("local/busybox:1")
                .build();
        return model.container(model.machine(spec), host, ContainerType.DOCKER, spec);
    }

    private static final class Cloud implements Provider {
        volatile String console = "";
        volatile boolean exists = true;

        void print(String publicKey) throws IOException {
            console =
                    "[  9.1] cloud-init\r\n-----BEGIN SSH HOST KEY KEYS-----\r\n%s\r\n-----END SSH HOST KEY KEYS-----\r\n"
                            .formatted(Files.readString(BackEnds.sshFolder().resolve(publicKey))
                                    .strip());
        }

        @Override
        public String console(String instanceId) {
            return console;
        }

        @Override
        public List<Answer> read(ModelRef model, List<Order> orders) {
            assertThat(orders).extracting(order -> order.target().imported()).containsExactly(HOST.id());
            return List.of(exists ? new Answer.Seen(HOST, true, List.of()) : new Answer.Gone());
        }

        @Override
        public List<Answer> delete(ModelRef model, List<Target> targets) {
            return List.of(new Answer.Gone());
        }

        @Override
        public List<Answer> create(ModelRef model, List<Order> orders) {
            throw new AssertionError("a container was sent to the cloud");
        }

        @Override
        public List<Answer> update(ModelRef model, List<Order> orders) {
            return create(model, orders);
        }

        @Override
        public List<Target> present(ModelRef model, List<Target> targets) {
            return List.of();
        }

        @Override
        public ProviderFacts survey() {
            return new ProviderFacts(Set.of(), Set.of());
        }

        @Override
        public void close() {}
    }
}
