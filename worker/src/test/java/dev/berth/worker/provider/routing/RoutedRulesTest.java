package dev.berth.worker.provider.routing;

import static dev.berth.schemas.placement.ContainerType.DOCKER;
import static dev.berth.schemas.placement.ContainerType.KVM;
import static dev.berth.schemas.placement.ContainerType.LXD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.Site;
import dev.berth.worker.provider.sim.SimSettings;
import dev.berth.worker.provider.ssh.SshSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RoutedRulesTest {
    private static final ProviderSettings ON_LXD =
            provider("'type': 'lxd', 'endpoint': 'unix:///none', 'images': {'default': 'lxd-image'}");
    private static final ProviderSettings ON_DOCKER =
            provider("'type': 'docker', 'endpoint': 'unix:///none', 'images': {'default': 'docker-image'}");
    private static final ProviderSettings ON_EC2 =
            provider("'type': 'ec2', 'region': 'us-east-1', 'images': {'default': 'ami-0abc'}");
    private static final SshSettings SSH =
            BackEnds.bind(SshSettings.class, "{'key': '/k', 'known-hosts': '/h', 'allow': ['*.lab.example']}");
    private static final MachineSpec PLAIN = MachineSpec.of(Base.DEFAULT);
    private static final MachineSpec ENLISTED =
            PLAIN.toBuilder().ssh(SshAddress.parse("a.lab.example")).build();

    @Test
    void onEveryProviderEnlistingNeedsSshSettingsAndAnAllowedHost() {
        MachineSpec outsider =
                PLAIN.toBuilder().ssh(SshAddress.parse("other.example")).build();
        for (ProviderSettings settings : List.of(SimSettings.DEFAULT, ON_LXD, ON_DOCKER, ON_EC2)) {
            assertThat(Providers.rules(settings, SSH).check(ENLISTED, FakeSite.topLevel()))
                    .isEqualTo(ENLISTED);
            assertThatThrownBy(() -> Providers.rules(settings, null).check(ENLISTED, FakeSite.topLevel()))
                    .hasMessage("enlisting a.lab.example needs ssh, which is not configured");
            assertThatThrownBy(() -> Providers.rules(settings, SSH).check(outsider, FakeSite.topLevel()))
                    .hasMessage("host other.example is not on the ssh allow list");
        }
    }

    @Test
    void anEnlistedHostIsGivenNothing() {
        MachineSpec wanted =
                ENLISTED.toBuilder().volumes(List.of(new Volume("", 0))).build();

        assertThatThrownBy(() -> Providers.rules(ON_LXD, SSH).check(wanted, FakeSite.topLevel()))
                .hasMessage("an enlisted host cannot honour disks");
    }

    @Test
    void aContainerTakesTheProvidersImagesOnlyIfTheyAreOfItsKind() {
        assertThat(image(ON_LXD, FakeSite.nested(false, LXD, LXD))).isEqualTo("lxd-image");
        assertThat(image(ON_LXD, FakeSite.nested(true, DOCKER))).isEqualTo("ubuntu:24.04");
        assertThat(image(ON_DOCKER, FakeSite.nested(true, DOCKER))).isEqualTo("docker-image");
        assertThat(image(ON_EC2, FakeSite.nested(false, KVM))).isEqualTo("ubuntu:24.04");
    }

    @Test
    void aParentThatCannotHostTheTypeIsRefusedByName() {
        assertThatThrownBy(() -> image(ON_DOCKER, FakeSite.nested(false, LXD)))
                .hasMessage("the parent is a Docker container, which cannot host lxd containers");
        assertThatThrownBy(() -> image(ON_EC2, FakeSite.nested(false, DOCKER, DOCKER)))
                .hasMessageContaining("a Docker container");
        assertThatThrownBy(() -> image(ON_LXD, FakeSite.nested(false, DOCKER)))
                .hasMessage("the parent is an LXD instance, which cannot host docker containers");
        assertThatThrownBy(() -> Providers.rules(ON_EC2, null).check(PLAIN, FakeSite.nested(false, LXD)))
                .hasMessageContaining("needs ssh");
    }

    @Test
    void simHostsEveryTypeAnywhere() {
        assertThat(Providers.rules(SimSettings.DEFAULT, null).check(PLAIN, FakeSite.nested(false, DOCKER, KVM)))
                .isEqualTo(PLAIN);
    }

    @Test
    void aConstraintThatChoosesTheHostIsLeftOffItsContainersWithANotice() {
        FakeSite site = FakeSite.nested(false, LXD);
        MachineSpec wanted = PLAIN.toBuilder()
                .constraints(Constraints.parse("zones=a mem=1G"))
                .zone("a")
                .build();

        MachineSpec spec = Providers.rules(ON_LXD, null).check(wanted, site);

        assertThat(spec.constraints()).hasToString("mem=1024");
        assertThat(spec.zone()).isNull();
        assertThat(site.notices()).singleElement().asString().contains("\"zones\"");
    }

    @Test
    void aContainerIsReplacedByItsOwnRuntimesRules() {
        MachineSpec labelled = PLAIN.toBuilder().labels(Map.of("a", "b")).build();

        assertThat(Providers.rules(ON_LXD, SSH).replacedBy(PLAIN, labelled, MachineId.parse("0/docker/0")))
                .containsExactly("labels.a");
        assertThat(Providers.rules(ON_DOCKER, SSH).replacedBy(PLAIN, labelled, MachineId.parse("0/lxd/0")))
                .isEmpty();
    }

    private static String image(ProviderSettings settings, Site site) {
        return Providers.rules(settings, SSH).check(PLAIN, site).image();
    }

    private static ProviderSettings provider(String keys) {
        return BackEnds.bind(ProviderSettings.class, "{" + keys + "}");
    }
}
