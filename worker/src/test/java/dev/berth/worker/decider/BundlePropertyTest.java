package dev.berth.worker.decider;

import static dev.berth.schemas.summary.RequestState.REJECTED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class BundlePropertyTest {
    static final List<String> EXAMPLES = List.of("""
            default-base: ubuntu@22.04
            machines:
              0: &small {constraints: mem=1G cores=1, labels: {tier: a}}
              db: {<<: *small, disks: ["fast,1G,2"], user-data: "#!/bin/sh", protect: true}
              box: {placement: "lxd:db", image: busybox}
            applications:
              web: {num_units: 3, to: ["lxd:0", new, db], max-surge: 2, networks: [lan]}
              log: {initial-units: 2, to: [web], storage: {data: 1G}}
            """, """
            series: jammy
            services:
              mysql: {charm: "cs:jammy/mysql-7", scale: 2, to: ["kvm:new", "1"], constraints: "zones=a,b"}
              wiki: {num_units: 1, to: ["lxc:mysql/1"], options: {debug: true}}
            machines: {"1": {base: ubuntu@22.04, placement: zone=a}}
            relations: [[wiki, mysql]]
            ---
            applications: {wiki: {num_units: 2}, gone: null}
            """, """
            machines:
              old: {lookup: 0}
              tagged: {lookup: {labels: {role: db}}}
              found: {import: found}
            applications: {cache: {num_units: 2, to: [old, "lxd:tagged"]}}
            """);

    /** Past this a fuzzer would spend its time on creates, not on bundles. */
    private static final int MOST_APPLIED = 200;

    @Property(seed = "1", tries = 1500, shrinking = ShrinkingMode.OFF)
    void aDamagedBundleIsRejectedWithItsPlaceOrAppliedForGood(@ForAll long seed) {
        checkRejectedOrApplied(Damage.to(EXAMPLES, new Random(seed)));
    }

    @Test
    void theExamplesAreSound() {
        assertThat(EXAMPLES)
                .allSatisfy(text -> assertThat(site().apply(text).faults()).isEmpty());
    }

    static void checkRejectedOrApplied(String text) {
        Bundles site = site();
        Feed.Report plan = site.plan(text);
        if (plan.state() == REJECTED) {
            assertThat(plan.faults())
                    .as(text)
                    .isNotEmpty()
                    .allMatch(fault -> fault.at() != null && fault.at().line() > 0);
        } else if (plan.status.total() <= MOST_APPLIED) {
            Feed.Report applied = site.apply(text);
            assertThat(Bundles.steps(applied)).as(text).isEqualTo(Bundles.steps(plan));
            if (applied.faults().isEmpty()) {
                Feed.Report again = site.plan(text);
                assertThat(again.faults()).as(text).isEmpty();
                assertThat(Bundles.steps(again)).as(text).isEmpty();
            }
        }
    }

    private static Bundles site() {
        MemoryFleet fleet = MemoryFleet.withModel("");
        fleet.cloud.makeByHand("found");
        fleet.addMachines("{'labels':{'role':'db'}}");
        return new Bundles(fleet, "site", "deploy");
    }
}
