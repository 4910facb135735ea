package dev.berth.worker.provider.routing;

import static dev.berth.worker.provider.BackEnds.lxc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.ProviderRules;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.TestModel;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainersInLxdTest {
    private ProviderRules rules;
    private TestModel model;

    @BeforeEach
    void connect() {
        ProviderSettings settings = BackEnds.bind(
                ProviderSettings.class,
                "{'type': 'lxd', 'endpoint': '%s', 'profiles': ['default', 'nesting'], 'images': {'default': 'busybox'}}",
                BackEnds.lxdSocket());
        rules = Providers.rules(settings, null);
        model = new TestModel(Providers.connect(settings, null));
    }

    @AfterEach
    void removeWhatWasMade() {
        if (model != null) {
            model.close();
        }
    }

    @Test
    void containersWaitForTheParentsLxdRunInsideItAndFollowItsFate() throws IOException {
        Order parent = machine("lxd-host");
        Instance host = model.ready(parent);
        Order first = container(
                parent, host, spec -> spec.volumes(List.of(new Volume("", 0))).userData("x".repeat(200_000)));
        Order second = container(parent, host, spec -> spec);

        List<Instance> inside = TestModel.together(List.of(first, second), model::ready);

        assertThat(lxc("exec", host.id(), "--", "lxc", "list", "--format=csv", "--columns=ns"))
                .contains(inside.get(0).id() + ",RUNNING", inside.get(1).id() + ",RUNNING");
        assertThat(lxc("list", host.id(), "--format=csv", "--columns=n")).isEqualTo(host.id());
        assertThat(model.delete(first.target())).isEqualTo(new Answer.Gone());
        assertThat(model.provider().present(model.ref(), List.of(first.target(), second.target())))
                .containsExactly(second.target());

        lxc("stop", "--force", host.id());
        assertThat(model.read(second)).isEqualTo(new Answer.Seen(inside.get(1), false, List.of()));
        assertThat(model.provider().create(model.ref(), List.of(first)))
                .containsExactly(new Answer.InProgress(Duration.ofSeconds(1), "its host: machine 0 is not running"));
        assertThat(model.delete(second.target())).isInstanceOf(Answer.Failed.class);

        model.delete(parent.target());
        assertThat(List.of(model.read(second), model.update(second), model.delete(second.target())))
                .containsOnly(new Answer.Gone());
        assertThat(model.has(second)).isFalse();
        assertThat(model.failure(first).message()).isEqualTo("machine 0 no longer has an instance");
    }

    @Test
    void aContainerCanHostContainersOfItsOwn(@TempDir Path scratch) throws IOException {
        Order outer = machine("lxd-host");
        Instance host = model.ready(outer);
        lxc("image", "export", "lxd-host", scratch.resolve("host").toString());
        lxc("file", "push", scratch.resolve("host.tar").toString(), host.id() + "/root/");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> lxc("exec", host.id(), "--", "sh", "-c", "lxc image list; true")
                        .contains("busybox"));
        lxc("exec", host.id(), "--", "sh", "-ec", """
                lxc image import /root/host.tar --alias lxd-host
                lxc profile set default security.nesting=true security.privileged=true raw.lxc=lxc.mount.auto=cgroup:rw:force
                lxc profile device add default usr disk source=/usr path=/usr readonly=true
                """);
        Order middle = container(outer, host, spec -> spec.image("lxd-host"));
        Instance between = model.ready(middle);
        Order inner = container(middle, between, spec -> spec);

        String name = model.ready(inner).id();

        assertThat(lxc(
                        "exec",
                        host.id(),
                        "--",
                        "lxc",
                        "exec",
                        between.id(),
                        "--",
                        "lxc",
                        "list",
                        "--format=csv",
                        "--columns=ns"))
                .contains(name + ",RUNNING");
        model.delete(outer.target());
        assertThat(model.read(inner)).isEqualTo(new Answer.Gone());
    }

    @Test
    void aParentWithoutLxdIsRefusedByNameAndTheFailedContainerCanBeRemoved() {
        Order parent = machine("busybox");
        // The profile lends it this host's programs, LXD among them.
        Instance host = model.ready(parent);
        lxc("profile", "remove", host.id(), "nesting");
        Order container = container(parent, host, spec -> spec);

        assertThat(model.failure(container).message()).isEqualTo("machine 0 has no LXD installed");
        assertThat(model.delete(container.target())).isEqualTo(new Answer.Gone());
    }

    private Order machine(String image) {
        return model.machine(rules.check(
                MachineSpec.of(Base.DEFAULT).toBuilder().image(image).build(), FakeSite.topLevel()));
    }

    private Order container(Order parent, Instance running, UnaryOperator<MachineSpec.Builder> change) {
        MachineSpec wanted =
                change.apply(MachineSpec.of(Base.DEFAULT).toBuilder()).build();
        return model.container(
                parent, running, ContainerType.LXD, rules.check(wanted, FakeSite.nested(false, ContainerType.LXD)));
    }
}
