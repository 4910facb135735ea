package dev.berth.cli.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.ec2.standin.Moto;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.ec2.model.Instance;
import software.amazon.awssdk.services.ec2.model.InstanceStateName;

class MotoFleetTest {
    @Test
    void machinesAreCreatedAndTerminatedWithTheirVolumes() {
        String job = UUID.randomUUID().toString();
        try (Moto moto = new Moto();
                TestFleet fleet = TestFleet.start(new String(
                        Json.write(Map.of("providers", Map.of("cloud", moto.keys(Map.of())))), UTF_8))) {
            Shell shell = fleet.shell("cloud");

            shell.berth("add-machine -n 12 --constraints mem=8G --disks 10G --label job=" + job)
                    .exits(0);

            assertThat(moto.instances("job", job))
                    .hasSize(12)
                    .allMatch(instance -> instance.instanceTypeAsString().equals("t3.large"))
                    .extracting(Instance::instanceId)
                    .hasSameElementsAs(Lists.transform(shell.machines(), MachineView::instanceId));
            assertThat(moto.volumes("job", job)).hasSize(24);

            shell.berth("destroy-model", shell.environment().get("BERTH_MODEL")).exits(0);

            assertThat(moto.instances("job", job))
                    .extracting(instance -> instance.state().name())
                    .containsOnly(InstanceStateName.TERMINATED);
            assertThat(moto.volumes("job", job)).isEmpty();
        }
    }
}
