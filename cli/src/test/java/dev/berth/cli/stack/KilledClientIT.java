package dev.berth.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Steps;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class KilledClientIT {
    private static final String BUNDLE = "applications: {web: {num_units: 3, to: ['lxd:new'], labels: {release: %s}}}";

    @Test
    void anApplyWhoseClientIsKilledFinishesAndLeavesNoLock() {
        Shell shell = TestFleet.shared().shell("slow");
        try (Launcher launcher = new Launcher()) {
            shell.environment().forEach(launcher::set);
            Folder folder = new Folder(launcher.home());
            Launcher.Running client = launcher.start("apply --id release-1", folder.shop(BUNDLE.formatted("one")));
            await().atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> !shell.machines().isEmpty());

            client.kill();

            assertThat(shell.berth("request release-1 --format json")
                            .exits(4)
                            .summary()
                            .state())
                    .isEqualTo(RequestState.RUNNING);
            assertThat(shell.berth("apply --timeout 1m --format json", folder.shop(BUNDLE.formatted("two")))
                            .exits(0)
                            .summary()
                            .steps())
                    .isEqualTo(new Steps(0, 4, 0, 0, 0));
            assertThat(shell.berth("request release-1").exits(0).lines()).contains("4 created");
            assertThat(shell.machines()).hasSize(6).allMatch(machine -> machine.state() == MachineState.RUNNING);
        }
    }
}
