package dev.berth.worker.decider;

import static dev.berth.schemas.error.ErrorCode.DEPENDENCY_FAILED;
import static dev.berth.schemas.error.ErrorCode.DUPLICATE_URN;
import static dev.berth.schemas.error.ErrorCode.INSTANCE_CONFLICT;
import static dev.berth.schemas.error.ErrorCode.MACHINE_IN_USE;
import static dev.berth.schemas.error.ErrorCode.MACHINE_NOT_FOUND;
import static dev.berth.schemas.error.ErrorCode.MACHINE_PROTECTED;
import static dev.berth.schemas.error.ErrorCode.POLICY_VIOLATION;
import static dev.berth.schemas.error.ErrorCode.PROVIDER_REFUSED;
import static dev.berth.schemas.error.ErrorCode.STACK_NOT_FOUND;
import static dev.berth.schemas.error.ErrorCode.STALE_REVISION;
import static dev.berth.schemas.error.ErrorCode.UNSUPPORTED;
import static dev.berth.schemas.summary.RequestState.ACCEPTED;
import static dev.berth.schemas.summary.RequestState.REJECTED;
import static dev.berth.schemas.summary.RequestState.SUCCEEDED;
import static dev.berth.worker.decider.Bundles.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.summary.FieldConflict;
import dev.berth.schemas.summary.Steps;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.Target;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.policy.PolicySettings;
import dev.berth.worker.decider.run.DeciderSettings;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StackTest {
    private static final String DESTROY = "allowDestroy";
    private static final Answer REFUSED = FakeCloud.failure(PROVIDER_REFUSED, "no such image");

    private final MemoryFleet fleet = MemoryFleet.withModel("");
    private final Bundles site = new Bundles(fleet, "site", "deploy");

    @Test
    void oneApplyTakesAllFiveStepsWithDeletesLastAndTheNextHasNoChanges() {
        site.apply("machines: {a: {}, b: {constraints: mem=1G}, c: {image: one}, d: {}}");
        String next = "machines: {a: {}, b: {constraints: mem=2G}, c: {image: two}, e: {}}";
        fleet.cloud.calls.clear();

        assertThat(site.plan(next).status.message())
                .isEqualTo("1 to create, 1 to update, 1 to replace, 1 to delete, 1 unchanged");
        assertThat(steps(site.apply(next))).containsExactly("replace machine:c image", "delete machine:d");
        assertThat(fleet.cloud.calls).isEmpty();
        Feed.Report applied = site.apply(next, DESTROY);
        assertThat(applied.status.plan().steps()).isEqualTo(new Steps(1, 1, 1, 1, 1));
        assertThat(applied.items.get(0).urn()).isEqualTo("urn:berth:m:site:machine:a");
        assertThat(fleet.cloud.calls).containsExactly("update 1", "create 4", "create 5", "delete 2", "delete 3");
        assertThat(fleet.feed.machine("1").constraints()).containsEntry("mem", 2048);
        Feed.Report again = site.apply(next);
        assertThat(again.status.message()).isEqualTo("no changes");
        assertThat(again.status.plan().revision())
                .isEqualTo(applied.status.plan().revision());
    }

    @Test
    void everyFaultIsReportedAtOnceWithItsPlace() {
        fleet.restart(new DeciderSettings(
                fleet.settings().providers(),
                Policies.compile(
                        List.of(new PolicySettings("small", "machine.constraints.mem <= 4096", "at most 4G")))));
        Feed.Report report = site.apply("""
                machines:
                  a: {constraints: tags=x mem=8G}
                  b: {lookup: "9"}
                  a: {}
                applications:
                  web:
                    num_units: 3
                    constraints: mem=16G
                """);

        assertThat(report.state()).isEqualTo(REJECTED);
        assertThat(report.faults())
                .extracting(Fault::code, fault -> fault.at().line())
                .containsExactlyInAnyOrder(
                        tuple(DUPLICATE_URN, 4),
                        tuple(MACHINE_NOT_FOUND, 3),
                        tuple(UNSUPPORTED, 2),
                        tuple(POLICY_VIOLATION, 2),
                        tuple(POLICY_VIOLATION, 8));
        assertThat(fleet.feed.machines()).isEmpty();
        assertThat(fleet.addMachines("{'constraints':'mem=8G'},{}").codes()).containsExactly(POLICY_VIOLATION);
    }

    @Test
    void aStalePlanAndAProtectedMachineAreRefused() {
        site.apply("machines: {db: {protect: true}}");
        long revision = site.plan("machines: {db: {}}").status.plan().revision();
        String request = "'op':'apply','stack':'site','manager':'deploy','bundle':'machines: {db: {}}','ifRevision':";

        assertThat(site.apply("machines: {}", DESTROY).codes()).containsExactly(MACHINE_PROTECTED);
        assertThat(fleet.run(request + (revision - 1)).codes()).containsExactly(STALE_REVISION);
        assertThat(steps(fleet.run(request + revision))).containsExactly("update machine:db");
        assertThat(site.destroy().state()).isEqualTo(SUCCEEDED);
        assertThat(site.destroy().codes()).containsExactly(STACK_NOT_FOUND);
    }

    @Test
    void replacingAHostReplacesWhatLivesOnItAndUnitsKeepTheirNames() {
        String bundle =
                "machines: {h: {image: %s}, c: {placement: 'lxd:h'}}\napplications: {db: {num_units: 2, to: [h, 'lxd:h']}, log: {num_units: 1, to: [db/1]}}";
        site.apply(bundle.formatted("one"));

        assertThat(steps(site.apply(bundle.formatted("two"), DESTROY)))
                .containsExactly(
                        "replace unit:db/0 host",
                        "replace unit:db/1 host",
                        "replace unit:log/0 host",
                        "replace machine:c host",
                        "replace machine:h image");
        assertThat(fleet.feed.units()).containsExactly("db/0@1", "db/1@1/lxd/1", "log/0@1/lxd/1");
        assertThat(fleet.cloud.machines()).containsExactly("1", "1/lxd/0", "1/lxd/1");
    }

    @Test
    void aHostWithSomethingThatIsNotTheStacksIsNeverDeleted() {
        site.apply("machines: {h: {}}");
        fleet.addMachines("{'placement':'lxd:0'}");

        assertThat(site.destroy().codes()).containsExactly(MACHINE_IN_USE);
    }

    @Test
    void ifAReplacementCannotBeMadeTheOldOneStaysAndOnlyItsDependantsAreSkipped() {
        String bundle = "machines: {a: {image: %s}, b: {image: %s}}\napplications: {db: {num_units: 1, to: [a]}}";
        site.apply(bundle.formatted("one", "one"));
        fleet.cloud.beforeCreate = order -> order.spec().image().equals("bad") ? REFUSED : null;
        Feed.Report report = site.apply(bundle.formatted("bad", "two"), DESTROY);

        assertThat(report.codes()).containsExactly(DEPENDENCY_FAILED, PROVIDER_REFUSED);
        assertThat(fleet.cloud.machines()).containsExactly("0", "3");
        assertThat(steps(site.apply(bundle.formatted("one", "two")))).isEmpty();
        assertThat(fleet.feed.states()).containsExactly("0 running", "3 running");
    }

    @Test
    void anOldInstanceWhoseDeleteFailedStaysRecordedAndARetryDeletesIt() {
        String bundle = "machines: {a: {image: %1$s}}\napplications: {web: {num_units: 1, image: %1$s}}";
        site.apply(bundle.formatted("one"));
        fleet.cloud.beforeDelete = target -> REFUSED;
        Feed.Report failed = site.apply(bundle.formatted("two"), DESTROY);
        fleet.cloud.beforeDelete = target -> null;

        assertThat(fleet.feed.states()).containsExactly("0 removing", "1 removing", "2 running", "3 running");
        assertThat(steps(fleet.run("'op':'retry','manager':'deploy','request':'" + failed.status.id() + "'")))
                .containsExactly("delete unit:web/0", "delete machine:a");
        assertThat(fleet.cloud.machines()).containsExactly("2", "3");
    }

    @Test
    void unitsRollWithinTheSurgeEvenAtTheQuotaAndStopAtTheFirstFailure() {
        MemoryFleet tight = MemoryFleet.withModel("'maxMachines':8");
        Bundles web = new Bundles(tight, "web", "deploy");
        String bundle = "applications: {web: {num_units: 6, max-surge: 2, image: %s}}";
        web.apply(bundle.formatted("one"));
        assertThat(web.apply(bundle.formatted("two"), DESTROY).state()).isEqualTo(SUCCEEDED);

        tight.cloud.calls.clear();
        tight.cloud.beforeCreate = order -> tight.cloud.calls.size() == 1 ? REFUSED : null;
        Feed.Report stopped = web.apply(bundle.formatted("three"), DESTROY);
        assertThat(stopped.codes())
                .containsExactly(
                        PROVIDER_REFUSED, DEPENDENCY_FAILED, DEPENDENCY_FAILED, DEPENDENCY_FAILED, DEPENDENCY_FAILED);
        assertThat(tight.feed.machines())
                .extracting(MachineView::image)
                .containsExactly("two", "two", "two", "two", "two", "three");
        assertThat(steps(web.apply(bundle.formatted("three"), DESTROY))).hasSize(5);
    }

    @Test
    void removingTheMiddleOfThreePlacementsIsOneUnitAndOneMachine() {
        site.apply("machines: {0: {}, 1: {}, 2: {}}\napplications: {db: {num_units: 3, to: [0, 1, 2]}}");

        assertThat(steps(site.apply(
                        "machines: {0: {}, 2: {}}\napplications: {db: {num_units: 2, to: [0, 2]}}", DESTROY)))
                .containsExactly("update application:db", "delete unit:db/1", "delete machine:1");
    }

    @Test
    void storageGoesOnTheUnitsMachineOnlyIfTheStackMakesIt() {
        fleet.addMachines("{'labels':{'role':'old'}}");
        String bundle = "machines: {a: %s}\napplications: {osd: {num_units: 2, to: [a], storage: {data: '10G,2'}}}";

        assertThat(site.apply(bundle.formatted("{lookup: {labels: {role: old}}}"))
                        .codes())
                .containsExactly(UNSUPPORTED);
        site.apply(bundle.formatted("{}"));
        assertThat(fleet.feed.machines())
                .extracting(machine -> machine.disks().size())
                .containsExactly(0, 2, 2);
    }

    @Test
    void aLookedUpMachineIsUsedAndNeverDeletedAndAnImportedOneIsTheStacks() {
        fleet.addMachines("{'base':'jammy'}");
        Target foreign = new Target(new MachineId("x"), null, "x", List.of(), null, List.of(), "i-1");
        fleet.cloud.servers.put("i-1", new FakeCloud.Server(foreign, MachineSpec.of(Base.DEFAULT)));
        String bundle =
                "machines: {old: {lookup: '0'}, taken: {import: %s}}\napplications: {db: {num_units: 1, to: [old]}}";

        assertThat(site.apply(bundle.formatted(fleet.feed.machine("0").instanceId()))
                        .codes())
                .containsExactly(INSTANCE_CONFLICT);
        assertThat(site.apply(bundle.formatted("i-2")).codes()).containsExactly(MACHINE_NOT_FOUND);
        assertThat(site.apply(bundle.formatted("i-1")).state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.feed.machine("2").instanceId()).isEqualTo("i-1");
        assertThat(site.apply(bundle.formatted("i-1")).status.message()).isEqualTo("no changes");
        site.destroy();
        assertThat(fleet.cloud.machines()).containsExactly("0");
    }

    @Test
    void aRefreshReportsDriftWithoutRevertingItAndTheNextApplyRepairsIt() {
        String bundle = "machines: {a: {}, b: {}}\napplications: {db: {num_units: 2, to: [a]}}";
        site.apply(bundle);
        fleet.cloud.server("1").running = false;
        fleet.cloud.servers.values().removeIf(server -> server.running);
        fleet.cloud.calls.clear();
        Feed.Report refreshed = fleet.run("'op':'refresh','stack':'site'");

        assertThat(refreshed.items.values())
                .extracting(item -> item.machine() + " " + item.drift())
                .containsExactlyInAnyOrder("0 [missing]", "1 [stopped]", "2 [missing]");
        assertThat(fleet.cloud.calls)
                .allMatch(call -> call.startsWith("read"))
                .filteredOn("read 0"::equals)
                .hasSize(3);
        assertThat(steps(site.apply(bundle)))
                .containsExactly("create machine:a", "update machine:b", "create unit:db/0", "create unit:db/1");
        assertThat(fleet.feed.states()).containsExactly("1 running", "3 running", "4 running");
        assertThat(fleet.run("'op':'refresh'").status.message()).isEqualTo("no drift in 3 machines");
    }

    @Test
    void aDeployCannotUndoAnAutoscalerAndWithNoCountInTheFileKeepsItsUnits() {
        site.apply("applications: {web: {num_units: 3}}");
        fleet.run("'op':'scale','manager':'autoscaler','application':'web','units':19");
        Feed.Report refused = site.apply("applications: {web: {num_units: 6}}", DESTROY);

        assertThat(refused.faults())
                .extracting(Fault::message)
                .containsExactly(
                        "Apply failed with 1 conflict: conflict with \"autoscaler\" using scale at 2027-01-02T10:00:00Z: .applications.web.num_units");
        assertThat(refused.status.plan().conflicts())
                .containsExactly(new FieldConflict("autoscaler", ".applications.web.num_units"));
        assertThat(site.apply("applications: {web: {labels: {tier: front}}}")
                        .status
                        .plan()
                        .steps())
                .isEqualTo(new Steps(0, 20, 0, 0, 0));
        assertThat(fleet.feed.application("web").owners())
                .isEqualTo(Map.of("num_units", List.of("autoscaler"), "labels.tier", List.of("deploy")));
        site.apply("applications: {web: {num_units: 6}}", DESTROY, "force");
        assertThat(fleet.cloud.machines()).hasSize(6);
    }

    @Test
    void aScaleDuringAnApplyComesAfterItAndASecondApplyWaitsItsTurn() {
        site.apply("applications: {web: {num_units: 10}}");
        Feed.Report applying = site.send("machines: {a: {}}\napplications: {web: {num_units: 6}}", DESTROY);
        Feed.Report waiting = site.send("machines: {a: {}, b: {}}\napplications: {web: {}}");
        Feed.Report scaling = fleet.send("'op':'scale','application':'web','units':12");

        assertThat(waiting.state()).isEqualTo(ACCEPTED);
        assertThat(Stream.of(applying, scaling, waiting).map(fleet::finish).map(Feed.Report::state))
                .containsOnly(SUCCEEDED);
        assertThat(steps(waiting)).containsExactly("create machine:b");
        assertThat(fleet.feed.units()).hasSize(12);
        assertThat(fleet.cloud.machines()).hasSize(14);
    }

    @Test
    void anApplicationIsAdoptedByOneStackAndOnlySharedByAnother() {
        fleet.run("'op':'add-units','application':'web','count':2");
        Bundles other = new Bundles(fleet, "other", "ops");

        assertThat(site.apply("applications: {web: {num_units: 2}}").status.message())
                .isEqualTo("no changes");
        other.apply("applications: {web: {constraints: mem=2G}}");
        assertThat(fleet.cloud.server("0").spec.constraints()).hasToString("mem=2048");
        other.destroy();
        assertThat(fleet.cloud.server("0").spec.constraints()).hasToString("");
        site.destroy();
        assertThat(fleet.cloud.machines()).isEmpty();
        assertThat(fleet.feed.application("web")).isNull();
    }

    @Test
    void aPlanNeverShowsUserData() {
        site.apply("machines: {a: {user-data: hunter2}}");

        assertThat(steps(site.plan("machines: {a: {user-data: hunter3}}")))
                .containsExactly("replace machine:a user-data");
        assertThat(fleet.feed.latest.toString()).doesNotContain("hunter");
    }

    @Test
    void aProtectedApplicationThatNoApplyCanUnprotectIsFreedByUnprotect() {
        MemoryFleet own = MemoryFleet.withModel("");
        Bundles shop = new Bundles(own, "shop", "deploy");
        String guarded = "applications: {web: {num_units: 1, image: two, protect: true}}";
        shop.apply("applications: {web: {num_units: 1, image: one}}");
        own.cloud.capacity = 1;
        shop.apply(guarded, "allowDestroy");
        assertThat(shop.apply(guarded.replace("true", "false"), "allowDestroy").faults())
                .extracting(Fault::hint)
                .containsExactly("lift that with: berth unprotect web -m m");

        assertThat(own.run("'op':'unprotect','applications':['web','db']").codes())
                .containsExactly(ErrorCode.APPLICATION_NOT_FOUND);

        assertThat(shop.destroy().faults()).isEmpty();
        assertThat(own.cloud.machines()).isEmpty();
    }

    @Test
    void aStaleDestroyIsRefused() {
        long revision = site.apply("machines: {a: {}}").status.plan().revision();
        long later = site.apply("machines: {a: {}, b: {}}").status.plan().revision();
        String request = "'op':'destroy-stack','stack':'site','ifRevision':";

        assertThat(fleet.run(request + revision).codes()).containsExactly(STALE_REVISION);
        assertThat(steps(fleet.run(request + later))).containsExactly("delete machine:a", "delete machine:b");
    }

    @Test
    void aProtectedMachineWhoseCreateFailedIsMadeByTheNextApply() {
        String bundle =
                "machines: {db: {protect: true}, log: {protect: true, placement: 'lxd:db'}}\napplications: {sql: {num_units: 1, protect: true, to: [db]}}";
        fleet.cloud.beforeCreate = order -> REFUSED;
        site.apply(bundle);
        fleet.cloud.beforeCreate = order -> null;

        assertThat(site.apply(bundle).state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.feed.states()).containsExactly("1 running", "1/lxd/0 running");
        assertThat(fleet.feed.machines()).allMatch(MachineView::protect);
    }

    @Test
    void aFileThatCannotBeReadIsNotTakenToDeleteWhatIsProtected() {
        site.apply("machines: {db: {protect: true, image: one}}");

        assertThat(site.apply("machines: {db: {protect: true, image: one}").codes())
                .containsExactly(ErrorCode.INVALID_BUNDLE);
        assertThat(site.apply("machines: {db: {protect: true, imag: one}}").codes())
                .containsExactly(ErrorCode.INVALID_BUNDLE);
    }

    @Test
    void aPlanSaysWhereEachNewUnitGoes() {
        fleet.addMachines("{}");

        Feed.Report plan = site.plan("""
         machines: {h: {}}
         applications:
           db: {num_units: 4, to: [h, "lxd:h"]}
           log: {num_units: 3, to: [db/1, "lxd:db"]}
         """);

        assertThat(plan.items.values())
                .filteredOn(item -> item.unit() != null)
                .extracting(item -> item.unit()
                        + (item.changes() == null
                                ? ""
                                : " to " + item.changes().get(0).to()))
                .containsExactly(
                        "db/0 to h",
                        "db/1 to lxd:h",
                        "db/2 to existing machine 0",
                        "db/3",
                        "log/0 to db/1",
                        "log/1 to lxd:db",
                        "log/2 to lxd:db");
    }

    @Test
    void anApplyStartsAStoppedHostThatWasMadeForAUnitsContainer() {
        String bundle = "applications: {db: {num_units: 1, to: ['lxd:new']}, log: {num_units: 1, to: ['lxd:db']}}";
        site.apply(bundle);
        fleet.cloud.servers.values().forEach(server -> server.running = false);
        fleet.run("'op':'refresh','stack':'site'");
        fleet.cloud.calls.clear();

        assertThat(steps(site.apply(bundle))).containsExactly("update unit:db/0", "update unit:log/0");
        assertThat(fleet.cloud.calls).containsExactly("update 0", "update 0/lxd/0", "update 0/lxd/1");
        assertThat(site.apply(bundle).status.message()).isEqualTo("no changes");
    }

    @Test
    void aUnitsMachineThatIsLookedUpIsNeitherChangedNorDeleted() {
        site.apply("applications: {db: {num_units: 2, to: [new, 'lxd:new'], constraints: mem=1G}}");
        String kept = "machines: {a: {lookup: 0}, b: {lookup: 1/lxd/0}}\n";
        fleet.cloud.calls.clear();

        assertThat(site.apply(kept + "applications: {db: {num_units: 2, to: [a, b], constraints: mem=2G}}")
                        .state())
                .isEqualTo(SUCCEEDED);
        assertThat(site.apply(kept + "applications: {db: {num_units: 1, to: [a]}}", DESTROY)
                        .state())
                .isEqualTo(SUCCEEDED);
        assertThat(site.destroy().state()).isEqualTo(SUCCEEDED);
        assertThat(fleet.cloud.calls).isEmpty();
        assertThat(fleet.feed.states()).containsExactly("0 running", "1 running", "1/lxd/0 running");
    }

    @Test
    void anImportUnderAKeyThatHasAMachineIsNotPassedOverInSilence() {
        fleet.cloud.makeByHand("legacy");
        site.apply("machines: {db: {}}");

        assertThat(site.apply("machines: {db: {import: legacy}}").status.notices())
                .containsExactly(
                        "machine db was made by the stack, so legacy is not imported: to import it, give it a new key");
    }
}
