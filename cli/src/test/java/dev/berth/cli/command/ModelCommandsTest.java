package dev.berth.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import org.junit.jupiter.api.Test;

class ModelCommandsTest {
    private final Shell shell = TestFleet.shared().shell("sim");
    private final String model = shell.environment().get("BERTH_MODEL");

    @Test
    void aModelKeepsItsProviderDefaultsAndLimit() {
        shell.berth("add-model capped --provider slow --base jammy --constraints mem=1G --max-machines 3")
                .exits(0);
        assertThat(shell.berth("models").exits(0).lines())
                .anyMatch(line -> line.matches("capped +slow +ubuntu@22.04 +mem=1024 +3 .*simulated.*"));
    }

    @Test
    void workForOneProviderIsRefusedInAModelOfAnother() {
        assertThat(shell.berth("add-machine --provider slow -m " + model)
                        .exits(1)
                        .err())
                .contains("is on the provider sim, not slow");
        assertThat(shell.machines()).isEmpty();

        shell.berth("add-machine --provider sim -m " + model).exits(0);
    }

    @Test
    void unitsAreAddedScaledAndRemoved() {
        shell.berth("add-machine").exits(0);
        assertThat(shell.berth("add-unit web -n 2 --to 0,lxd:0").exits(0).lines())
                .startsWith("added unit web/0 on machine 0", "added unit web/1 on container 0/lxd/0");

        shell.berth("scale web 6").exits(0);
        shell.berth("scale web +5 --max 8").exits(0);
        shell.berth("scale web -1").exits(0);
        shell.berth("remove-unit web --num-units 2").exits(0);
        shell.berth("remove-unit web/1").exits(0);

        assertThat(shell.berth("status").exits(0).lines()).anyMatch(line -> line.matches("web +4 .*"));
        shell.berth("remove-application web").exits(0);
        assertThat(shell.machines()).extracting(machine -> machine.id().text()).containsExactly("0");
    }

    @Test
    void aBlockRefusesWithItsMessageUntilItIsLifted() {
        shell.berth("block all frozen for the release").exits(0);
        assertThat(shell.berth("add-machine").exits(1).out()).contains("frozen for the release", "operation-blocked");
        assertThat(shell.berth("status").exits(0).out()).contains("blocked (all): frozen for the release");

        shell.berth("unblock").exits(0);
        shell.berth("add-machine").exits(0);
    }

    @Test
    void onATerminalDestroyingAModelNeedsAYes() {
        shell.berth("add-machine").exits(0);
        assertThat(shell.onTerminal()
                        .withInput("\n")
                        .berth("destroy-model " + model)
                        .exits(1)
                        .err())
                .contains("nothing was destroyed");
        assertThat(shell.machines()).hasSize(1);

        shell.onTerminal().withInput("y\n").berth("destroy-model " + model).exits(0);
        assertThat(shell.berth("status").exits(1).err()).contains("model " + model + " not found");
    }
}
