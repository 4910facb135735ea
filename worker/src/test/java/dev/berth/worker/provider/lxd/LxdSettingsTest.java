package dev.berth.worker.provider.lxd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.BackEnds;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.ProviderSettings;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class LxdSettingsTest {
    private static final LxdSettings LOCAL = LxdSettings.local(Map.of("LXD_DIR", "/srv/lxd"), null);

    @Test
    void theLocalServerIsFoundAsLxcFindsIt() {
        assertThat(LOCAL.endpoint()).isEqualTo("unix:///srv/lxd/unix.socket");
        assertThat(LxdSettings.local(Map.of("LXD_DIR", "/srv/lxd", "LXD_SOCKET", "/srv/s"), null)
                        .endpoint())
                .isEqualTo("unix:///srv/s");
    }

    @Test
    void aBaseGetsItsUsualRemoteImageUnlessAnotherIsNamed() {
        assertThat(launch(LOCAL, spec -> spec))
                .isEqualTo(new Launch("container", "https://cloud-images.ubuntu.com/releases", "24.04", null, null));
        assertThat(launch(LOCAL, spec -> spec.base(Base.parse("bookworm"))).alias())
                .isEqualTo("debian/12");
        assertThat(launch(LxdSettings.local(Map.of("LXD_DIR", "/srv/lxd"), "busybox"), spec -> spec))
                .isEqualTo(new Launch("container", null, "busybox", null, null));
    }

    @Test
    void aRequestCannotSendLxdToAServerOfItsOwnOrSetUserDataThroughALabel() {
        assertThatThrownBy(() -> launch(LOCAL, spec -> spec.image("https://elsewhere.example/x")))
                .hasMessageContaining("unknown remote \"https\"");
        assertThatThrownBy(() -> launch(LOCAL, spec -> spec.labels(Map.of("user-data", "x"))))
                .hasMessageContaining("\"user-data\"");
    }

    @Test
    void badSettingsAreRefusedByKey() {
        assertThat(refusedKey("'endpoint': 'http://lab:8443'")).isEqualTo("endpoint");
        assertThat(refusedKey("'endpoint': 'https://lab:99999'")).isEqualTo("endpoint");
        assertThat(refusedKey("'concurrency': 1")).isEqualTo("endpoint");
        assertThat(refusedKey("'endpoint': 'https://lab', 'cert': '/c', 'key': '/k'"))
                .isEqualTo("server-cert");
        assertThat(refusedKey("'endpoint': 'unix:///s', 'per-host': 0")).isEqualTo("per-host");
        assertThat(refusedKey("'endpoint': 'unix:///s', 'images': {'jamy': 'x'}"))
                .isEqualTo("jamy");
    }

    private static String refusedKey(String keys) {
        return assertThrows(
                        Refusal.class,
                        () -> BackEnds.bind(ProviderSettings.class, "{'type': 'lxd', %s}".formatted(keys)))
                .fault()
                .field();
    }

    private static Launch launch(LxdSettings settings, UnaryOperator<MachineSpec.Builder> change) {
        return Launch.of(settings.rules()
                .check(change.apply(MachineSpec.of(Base.DEFAULT).toBuilder()).build(), FakeSite.topLevel()));
    }
}
