package dev.berth.worker.decider.bundle;

import static dev.berth.worker.decider.bundle.Bundles.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host                     | 0 2 3
            lxd:host                 | 0/lxd/0 2 3
            lxd:new                  | 2/lxd/0 3/lxd/0 4/lxd/0
            db                       | 1 0/kvm/0 2
            lxd:db                   | 1/lxd/0 0/lxd/0 2
            db/1                     | 0/kvm/0 2 3
            host, docker:db          | 0 1/docker/0 0/docker/0
            kvm:db/1, new, lxd:host  | 0/kvm/1 2 0/lxd/0
            """)
    void unitsFollowTheirEntriesAndThenTheLastIfItRepeats(String to, String machines) {
        Bundle bundle = read("""
                machines: {host: }
                applications:
                  web: {num_units: 3, to: [%s]}
                  db: {num_units: 2, to: [new, kvm:host]}
                """.formatted(to));

        assertThat(String.join(" ", Bundles.Deployment.of(bundle).units.values()))
                .isEqualTo("1 0/kvm/0 " + machines);
    }

    @Test
    void theWantedCountsDecideAndSpareEntriesLieIdle() {
        Bundle bundle = read("machines: {0: , 1: }\napplications: {db: {to: [0, 1]}, web: {initial-units: 1, to: db}}");

        Layout layout = Layout.of(bundle, application -> application.name().equals("db") ? 1 : 2);

        assertThat(layout.slots())
                .extracting(Slot::spot)
                .containsExactly(new Spot.Declared("0"), new Spot.WithUnit("db", 0), new Spot.Unplaced());
    }

    @Test
    void aUnitThatWasScaledAwayCannotBeJoined() {
        Bundle bundle = read("applications: {db: {initial-units: 2}, web: {num_units: 1, to: db/1}}");

        assertThat(Layout.of(bundle, application -> 1).faults())
                .extracting(fault -> fault.at() + " " + fault.message())
                .containsExactly("b.yaml:1:64 there is no unit db/1: db has 1 unit");
    }

    @Test
    void aLongChainOfApplicationsNeedsNoDeepStack() {
        String chain = IntStream.range(0, 20_000)
                .mapToObj(index -> " a%d: {scale: 1, to: a%d}\n".formatted(index, index + 1))
                .collect(Collectors.joining("", "applications:\n", " a20000: {scale: 1}"));

        assertThat(Bundles.Deployment.of(read(chain)).units)
                .hasSize(20_001)
                .allSatisfy((unit, machine) -> assertThat(machine).isEqualTo("0"));
    }
}
