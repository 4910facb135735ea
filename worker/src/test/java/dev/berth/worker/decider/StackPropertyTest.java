package dev.berth.worker.decider;

import static dev.berth.worker.decider.Bundles.steps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.summary.RequestState;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.MachineSpec;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class StackPropertyTest {
    private static final Answer REFUSED = FakeCloud.failure(ErrorCode.PROVIDER_REFUSED, "refused");

    @Property(seed = "4", tries = 300, shrinking = ShrinkingMode.OFF)
    void applyDoesWhatPlanSaidConvergesAfterFailuresAndOrphansNothing(@ForAll long seed) {
        Random random = new Random(seed);
        MemoryFleet fleet = MemoryFleet.withModel("");
        Bundles site = new Bundles(fleet, "site", "deploy");
        String about = "seed " + seed;
        for (int round = 0; round < 3; round++) {
            RandomBundle bundle = RandomBundle.draw(random);
            about += "\nround " + round + ":\n" + bundle.text();
            failOneIn(fleet, random, random.nextBoolean() ? 4 : Integer.MAX_VALUE);
            Feed.Report plan = site.plan(bundle.text());
            Feed.Report applied = site.apply(bundle.text(), "allowDestroy");
            about += "\n" + steps(applied) + applied.codes() + fleet.feed.states() + fleet.feed.units();
            assertThat(plan.faults()).as(about).isEmpty();
            assertThat(steps(applied)).as(about).isEqualTo(steps(plan));
            if (round == 0 && random.nextBoolean()) {
                // The next bundle meets whatever the failures left.
                continue;
            }
            failOneIn(fleet, random, Integer.MAX_VALUE);
            if (applied.state() != RequestState.SUCCEEDED) {
                assertThat(site.apply(bundle.text(), "allowDestroy").faults())
                        .as(about)
                        .isEmpty();
            }
            assertThat(steps(site.plan(bundle.text()))).as(about).isEmpty();
            fleet.pass(Duration.ofMinutes(20));
            assertProviderMatchesRecords(fleet, bundle, about);
        }
        assertThat(site.destroy().faults()).isEmpty();
        assertThat(fleet.feed.machines()).isEmpty();
        fleet.run("'op':'destroy-model'");
        fleet.pass(Duration.ofDays(31));
        assertThat(fleet.cloud.servers).isEmpty();
        assertThat(fleet.stored).containsOnlyKeys("partition");
    }

    private static void assertProviderMatchesRecords(MemoryFleet fleet, RandomBundle bundle, String about) {
        List<MachineView> machines = fleet.feed.machines();
        assertThat(fleet.feed.units()).as(about).hasSize(bundle.units());
        assertThat(fleet.cloud.machines())
                .as(about)
                .containsExactlyInAnyOrderElementsOf(
                        machines.stream().map(machine -> machine.id().text()).toList());
        for (MachineView machine : machines) {
            MachineSpec actual = fleet.cloud.server(machine.id().text()).spec;
            assertThat(actual.constraints().plain().toString())
                    .as(about)
                    .isEqualTo(machine.constraints().toString());
            boolean hostsAContainer =
                    machines.stream().anyMatch(other -> machine.id().equals(other.parent()));
            assertThat(machine.owners() != null || !machine.units().isEmpty() || hostsAContainer)
                    .as("%s has a purpose, in %s", machine.id(), about)
                    .isTrue();
        }
    }

    private static void failOneIn(MemoryFleet fleet, Random random, int calls) {
        Supplier<Answer> sometimes = () -> random.nextInt(calls) == 0 ? REFUSED : null;
        fleet.cloud.afterCreate = order -> sometimes.get();
        fleet.cloud.beforeUpdate = order -> sometimes.get();
        fleet.cloud.beforeDelete = target -> sometimes.get();
    }
}
