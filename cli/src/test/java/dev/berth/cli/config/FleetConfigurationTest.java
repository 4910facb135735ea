package dev.berth.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.folder.DataFolder;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.worker.provider.docker.DockerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FleetConfigurationTest {
    private static final Choices NOTHING = new Choices(null, null, null);

    private final List<String> notes = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void aFolderRemembersItsFileAndSeesEditsToIt() throws IOException {
        Path file = Files.writeString(folder.resolve("berth.yaml"), "providers: {toy: {type: sim}}");
        settle(new Choices(file, null, null), Map.of());
        Files.writeString(file, "providers: {toy: {type: sim}, more: {type: sim}}");
        assertThat(settle(NOTHING, Map.of()).providers().keySet()).containsExactly("toy", "more");

        Files.delete(file);
        assertThatThrownBy(() -> settle(NOTHING, Map.of())).hasMessageContaining(file + " is gone");
    }

    @Test
    void aFileWithAFaultIsNotRemembered() throws IOException {
        Path file = Files.writeString(folder.resolve("berth.yaml"), "provders: {}");
        assertThatThrownBy(() -> settle(new Choices(file, null, null), Map.of()))
                .isInstanceOf(Refusal.class);
        assertThat(settle(NOTHING, Map.of()).providers().keySet()).containsExactly("sim");
    }

    @Test
    void theSimulatedProviderStaysForTheModelsThatWereMadeOnIt() throws IOException {
        settle(NOTHING, Map.of());
        Path file = Files.writeString(folder.resolve("berth.yaml"), "providers: {toy: {type: sim}}");
        assertThat(settle(new Choices(file, null, null), Map.of()).providers().keySet())
                .containsExactly("toy", "sim");
    }

    @Test
    void aFolderStaysWithTheEngineAndImageThatItUsedFirst() throws IOException {
        String first = "unix://" + Files.createFile(folder.resolve("first.sock"));
        String second = "unix://" + Files.createFile(folder.resolve("second.sock"));
        settle(new Choices(null, "docker", "busybox:1"), Map.of("DOCKER_HOST", first));

        DockerSettings later = (DockerSettings) settle(new Choices(null, "docker", null), Map.of("DOCKER_HOST", second))
                .providers()
                .get("docker");

        assertThat(later.endpoint()).isEqualTo(first);
        assertThat(later.images().find(Base.DEFAULT)).contains("busybox:1");
        assertThat(notes).singleElement().asString().contains("stays with docker at " + first);
        assertThat(settle(NOTHING, Map.of()).providers()).containsEntry("docker", later);
    }

    @Test
    void anEngineThatIsNotThereIsRefusedAndNotRemembered() {
        assertThatThrownBy(() -> settle(new Choices(null, "lxd", null), Map.of("LXD_DIR", folder.toString())))
                .hasMessageContaining("there is no lxd socket at unix://" + folder);
        assertThatThrownBy(() -> settle(new Choices(null, "dokcer", null), Map.of()))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal -> assertThat(refusal.fault().hint()).contains("\"docker\""));
        assertThat(settle(NOTHING, Map.of()).providers()).containsOnlyKeys("sim");
    }

    private FleetConfiguration settle(Choices choices, Map<String, String> environment) {
        try (DataFolder.Hold hold = new DataFolder(folder.resolve("data")).hold("test")) {
            return FleetConfiguration.settle(hold, choices, environment, notes::add);
        }
    }
}
