package dev.berth.cli.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyConfigurationTest {
    private static final String POLICIES = """
            policies:
              - name: small-machines
                rule: machine.constraints.%s <= 65536
                message: at most 64G
            """;

    @Test
    void aConfiguredPolicyRefusesABundleAtTheFieldAndOtherRequestsToo(@TempDir Path path) {
        Path bundle = new Folder(path).shop("machines:\n  big:\n    constraints: mem=128G\n  small:\n");
        try (TestFleet fleet = TestFleet.start(POLICIES.formatted("mem"))) {
            Shell shell = fleet.shell("sim");

            assertThat(shell.berth("apply", bundle).exits(1).lines().get(0))
                    .startsWith(bundle + ":3:")
                    .endsWith("policy \"small-machines\" refuses constraints.mem: at most 64G [policy-violation]");
            assertThat(shell.berth("add-machine --constraints mem=128G")
                            .exits(1)
                            .out())
                    .contains("at most 64G");
            assertThat(shell.machines()).isEmpty();
        }
    }

    @Test
    void aRuleThatDoesNotCompileStopsTheFleetWithItsLine(@TempDir Path path) {
        Path config = new Folder(path).write("berth.yaml", POLICIES.formatted("memory"));

        assertThat(Shell.in(path).berth("status --config", config).exits(2).err())
                .startsWith(config + ":3:5: ")
                .contains("small-machines", "memory");
    }
}
