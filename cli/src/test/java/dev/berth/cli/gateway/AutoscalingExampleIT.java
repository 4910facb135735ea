package dev.berth.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import dev.berth.worker.provider.BackEnds;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AutoscalingExampleIT {
    @Test
    void aRealPrometheusRuleScalesOutToTheMaximumAndAnotherScalesBackIn() {
        // amtool comes with Alertmanager, whose own name differs between systems.
        List.of("prometheus", "amtool", "python3", "curl").forEach(BackEnds::program);
        try (Launcher launcher = new Launcher()) {
            String ports = Stream.generate(Launcher::freePort)
                    .distinct()
                    .limit(4)
                    .map(Object::toString)
                    .collect(Collectors.joining(" "));

            Printed run = launcher.program(Launcher.CHECKOUT.resolve("examples/autoscaling/run"), ports)
                    .end();

            List<String> steps = run.exits(0)
                    .out()
                    .lines()
                    .filter(line -> line.matches("The queue.*|  units: .*"))
                    .map(String::strip)
                    .toList();
            assertThat(steps)
                    .containsSubsequence(
                            "The queue's length is now 500.", "units: 7", "The queue's length is now 0.", "units: 1");
            assertThat(steps)
                    .isSubsetOf(
                            "The queue's length is now 500.",
                            "The queue's length is now 0.",
                            "units: 1",
                            "units: 3",
                            "units: 5",
                            "units: 7",
                            "units: 4");
        }
    }
}
