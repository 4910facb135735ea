package dev.berth.worker.provider.docker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.MachineId;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.provider.FakeSite;
import dev.berth.worker.provider.transport.Conduit;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DockerSettingsTest {
    private static final DockerSettings LOCAL = DockerSettings.local(Map.of("DOCKER_HOST", "unix:///srv/d.sock"), null);

    @Test
    void theLocalEngineIsFoundAsTheDockerCommandFindsIt(@TempDir Path home) throws IOException {
        Path meta = home.resolve(".docker/contexts/meta/" + Hashing.sha256().hashString("desktop", UTF_8));
        Files.createDirectories(meta);
        Files.writeString(
                meta.resolve("meta.json"), "{\"Endpoints\": {\"docker\": {\"Host\": \"unix:///srv/desktop.sock\"}}}");
        Files.writeString(home.resolve(".docker/config.json"), "\uFEFF{\r\n\"currentContext\": \"desktop\"}\r\n");

        assertThat(DockerSettings.local(Map.of("HOME", home.toString()), null).endpoint())
                .isEqualTo("unix:///srv/desktop.sock");
        assertThat(DockerSettings.local(
                        Map.of("HOME", home.toString(), "DOCKER_HOST", "tcp://lab", "DOCKER_TLS_VERIFY", "1"), null))
                .returns("tcp://lab", DockerSettings::endpoint)
                .returns(home.resolve(".docker/ca.pem"), DockerSettings::ca);
        assertThatThrownBy(() -> DockerSettings.local(Map.of("HOME", home.toString(), "DOCKER_CONTEXT", "other"), null))
                .hasMessageContaining("context \"other\"");

        Files.writeString(home.resolve(".docker/config.json"), "{\"currentContext\": null}");
        assertThat(DockerSettings.local(Map.of("HOME", home.toString()), null).endpoint())
                .isEqualTo("unix:///var/run/docker.sock");
    }

    @Test
    void aBaseGetsItsUsualImageAndWhatIsNoImageIsRefused() {
        assertThat(checked(spec -> spec).image()).isEqualTo("ubuntu:24.04");
        assertThatThrownBy(() -> checked(spec -> spec.image("a/../../containers/x")))
                .hasMessageContaining("invalid Docker image");
        assertThatThrownBy(() -> checked(spec -> spec.userData("#cloud-config")))
                .hasMessageContaining("user data");
    }

    @Test
    void aNewLabelOrALiftedLimitNeedsAReplacement() {
        MachineSpec current = checked(spec -> spec.constraints(Constraints.parse("mem=1G cores=1")));
        MachineSpec wanted =
                checked(spec -> spec.constraints(Constraints.parse("cores=2")).labels(Map.of("a", "b")));

        assertThat(LOCAL.rules().replacedBy(current, wanted, MachineId.topLevel(0)))
                .containsExactly("constraints.mem", "labels.a");
    }

    @ParameterizedTest
    @CsvSource({"1.41, 1.12, /v1.41", "1.52, 1.44, /v1.47", "1.60, 1.50, /v1.50"})
    void theVersionSpokenIsTheNewestThatBothKnowOrElseTheEnginesOldest(String newest, String oldest, String prefix)
            throws IOException {
        String body = "{\"ApiVersion\": \"%s\", \"MinAPIVersion\": \"%s\"}".formatted(newest, oldest);
        byte[] reply = "HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(body.length(), body)
                .getBytes(UTF_8);

        try (DockerApi api = new DockerApi(
                () -> new Conduit(new ByteArrayInputStream(reply), new ByteArrayOutputStream(), () -> {}))) {
            assertThat(api.engine().pathPrefix()).isEqualTo(prefix);
        }
    }

    private static MachineSpec checked(UnaryOperator<MachineSpec.Builder> change) {
        return LOCAL.rules()
                .check(change.apply(MachineSpec.of(Base.DEFAULT).toBuilder()).build(), FakeSite.topLevel());
    }
}
