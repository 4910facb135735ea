package dev.berth.worker.provider.lxd;

import static dev.berth.worker.provider.BackEnds.lxc;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ProviderFacts;
import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.DaemonContract;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.Tap;
import dev.berth.worker.provider.TestModel;
import dev.berth.worker.provider.transport.Dialer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LxdProviderTest extends DaemonContract {
    private static final String BRIDGE = "berthtest0";

    @Override
    protected LxdSettings settings() {
        return (LxdSettings) BackEnds.bind(
                ProviderSettings.class,
                "{'type': 'lxd', 'endpoint': '%s', 'images': {'default': 'busybox'}, 'networks': ['%s'], 'pools': {'fast': 'default'}}",
                BackEnds.lxdSocket(),
                BRIDGE);
    }

    @Override
    protected Dialer dialer() {
        return settings().dialer();
    }

    @Override
    protected Provider connect(Dialer dialer) {
        return new LxdProvider(dialer);
    }

    @Override
    protected List<String> namesBeginning(String name) {
        await().pollDelay(Duration.ZERO)
                .until(() -> !lxc("query", "/1.0/operations").contains("running"));
        // Every instance has a volume of its name, so this one list shows both.
        return lxc("storage", "volume", "list", "default", "--format=csv", "--columns=n")
                .lines()
                .filter(each -> each.equals(name) || each.startsWith(name + "-"))
                .toList();
    }

    @Override
    protected void makeByHand(String name) {
        lxc("launch", "busybox", name);
    }

    @Override
    protected void stopByHand(String name) {
        lxc("stop", "--force", name);
    }

    @Override
    protected void deleteByHand(String name) {
        lxc("delete", "--force", name);
    }

    @Test
    void anInstanceGetsItsLimitsLabelsUserDataDisksAndMarks() throws IOException {
        String userData = "#cloud-config\nruncmd: ['echo \"é\" $HOME']";
        Order order = model.machine(checked(spec -> spec.constraints(Constraints.parse("mem=256M cores=1 root-disk=2G"))
                .labels(Map.of("role", "cache"))
                .userData(userData)
                .volumes(List.of(new Volume("fast", 64)))));

        String name = model.ready(order).id();

        JsonNode instance = query("/1.0/instances/" + name);
        String token = order.target().token().text(model.ref());
        assertThat(texts(instance.path("config")))
                .containsAllEntriesOf(Map.of(
                        "limits.memory", "256MiB",
                        "limits.cpu", "1",
                        "user.role", "cache",
                        "cloud-init.user-data", userData,
                        "user.berth.model", model.ref().uuid(),
                        "user.berth.machine", "0",
                        "user.berth.token", token));
        assertThat(texts(instance.at("/devices/root")))
                .containsEntry("size", "2048MiB")
                .containsEntry("pool", "default");
        assertThat(texts(query("/1.0/storage-pools/default/volumes/custom/" + name + "-d0")
                        .path("config")))
                .containsEntry("size", "64MiB")
                .containsEntry("user.berth.token", token);
        assertThat(lxc("exec", name, "--", "cat", "/proc/mounts")).contains(" /mnt/disk0 ");
    }

    @Test
    void anUpdateRemovesTheKeysThatBerthSetAndNobodyElses() throws IOException {
        Order order = model.machine(
                checked(spec -> spec.constraints(Constraints.parse("mem=64M")).labels(Map.of("a,b", "1", "c", "2"))));
        String name = model.ready(order).id();
        lxc("config", "set", name, "user.theirs=3");

        model.update(new Order(order.target(), checked(spec -> spec.labels(Map.of("c", "4"))), 0));

        assertThat(texts(query("/1.0/instances/" + name).path("config")))
                .containsEntry("user.c", "4")
                .containsEntry("user.theirs", "3")
                .doesNotContainKeys("user.a,b", "limits.memory");
    }

    @Test
    void aMachineWithANetworkIsReadyOnlyOnceItHasAnAddress() throws IOException {
        Order order = model.machine(checked(spec -> spec.networks(List.of(BRIDGE))));
        assertThat(model.failure(order).message()).isEqualTo("network \"" + BRIDGE + "\" not found");
        lxc("network", "create", BRIDGE, "ipv4.address=none", "ipv6.address=none");
        try {
            await().until(
                            () -> model.provider()
                                    .create(model.ref(), List.of(order))
                                    .get(0),
                            answer -> answer instanceof Answer.InProgress waiting
                                    && waiting.waitingFor().equals("an address"));

            lxc("exec", order.target().name(), "--", "ip", "address", "add", "192.0.2.7/24", "dev", "eth0");

            assertThat(model.ready(order).addresses()).containsExactly("192.0.2.7");
        } finally {
            model.delete(order.target());
            lxc("network", "delete", BRIDGE);
        }
    }

    @Test
    void somebodyElsesVolumeIsAConflictAndIsKept() throws IOException {
        Order order = model.machine(withDisks());
        String volume = order.target().volumeName(1);
        lxc("storage", "volume", "create", "default", volume);

        assertThat(model.failure(order).message()).startsWith("volume " + volume + " already exists");
        model.delete(order.target());

        assertThat(namesBeginning(order.target().name())).containsExactly(volume);
        lxc("storage", "volume", "delete", "default", volume);
    }

    @Test
    void aMissingImageFailsForGoodByName() throws IOException {
        Fault fault = model.failure(model.machine(checked(spec -> spec.image("absent"))));

        assertThat(fault.code()).isEqualTo(ErrorCode.PROVIDER_REFUSED);
        assertThat(fault.message()).startsWith("image \"absent\" not found");
    }

    @Test
    void aKvmContainerIsAskedForAsAVirtualMachine() throws IOException {
        MachineSpec wanted = MachineSpec.of(Base.DEFAULT).toBuilder()
                .constraints(Constraints.parse("mem=2G cores=2"))
                .build();
        MachineSpec spec = settings().checks().check(wanted, FakeSite.nested(true, ContainerType.KVM));

        JsonNode sent = Tap.body(requestFor(spec));

        assertThat(sent.path("type").asText()).isEqualTo("virtual-machine");
        assertThat(texts(sent.path("config")))
                .containsEntry("limits.memory", "2048MiB")
                .containsEntry("limits.cpu", "2");
    }

    @Test
    void aZoneIsSentAsTheClusterTarget() throws IOException {
        MachineSpec wanted =
                MachineSpec.of(Base.DEFAULT).toBuilder().directive("node7").build();
        MachineSpec spec = rules.check(wanted, FakeSite.topLevel(new ProviderFacts(Set.of(), Set.of("node7"))));

        assertThat(requestFor(spec)).startsWith("POST /1.0/instances?target=node7 ");
        assertThatThrownBy(() -> checked(each -> each.directive("zone=node7"))).hasMessage("zone \"node7\" not found");
    }

    @Test
    void httpsTakesAClientCertificateAndOnlyThePinnedServer(@TempDir Path saved) throws IOException {
        Path folder = BackEnds.lxdFolder();
        for (String file : List.of("client.crt", "client.key", "lxd/server.crt")) {
            String asOnWindows =
                    "\uFEFF" + Files.readString(folder.resolve(file)).replace("\n", "\r\n") + "\r\n";
            Files.writeString(saved.resolve(Path.of(file).getFileName()), asOnWindows);
        }
        Path cert = saved.resolve("client.crt");
        Path key = saved.resolve("client.key");
        Path server = saved.resolve("server.crt");

        try (TestModel secure = new TestModel(overHttps(cert, key, server));
                TestModel impostor = new TestModel(overHttps(cert, key, cert));
                TestModel stranger = new TestModel(overHttps(server, folder.resolve("lxd/server.key"), server))) {
            String name = secure.ready(secure.machine(plain())).id();
            assertThat(lxc("list", "--format=csv", "--columns=ns")).contains(name + ",RUNNING");
            assertThat(impostor.failure(impostor.machine(plain())).message()).endsWith("does not match " + cert);
            assertThat(stranger.failure(stranger.machine(plain())).hint()).contains("lxc config trust add");
        }
    }

    /** The create that LXD is sent. */
    private String requestFor(MachineSpec spec) throws IOException {
        Tap tap = new Tap(dialer());
        try (Provider tapped = connect(tap)) {
            tapped.create(model.ref(), List.of(model.machine(spec)));
        }
        return Iterables.getOnlyElement(tap.requests("POST /1.0/instances"));
    }

    private static Provider overHttps(Path cert, Path key, Path serverCert) {
        return BackEnds.bind(
                        ProviderSettings.class,
                        "{'type': 'lxd', 'endpoint': '%s', 'cert': '%s', 'key': '%s', 'server-cert': '%s'}",
                        BackEnds.variable("BERTH_TEST_LXD_URL"),
                        cert,
                        key,
                        serverCert)
                .connect();
    }

    private static JsonNode query(String path) throws IOException {
        return Json.MAPPER.readTree(lxc("query", path));
    }

    private static Map<String, String> texts(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }
}
