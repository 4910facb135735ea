package dev.berth.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.berth.cli.report.Status;
import dev.berth.cli.testing.Printed;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.placement.Volume;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.Problem;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineCommandsTest {
    private final TestFleet fleet = TestFleet.shared();
    private final Shell shell = fleet.shell("sim");

    @Test
    void eachSuccessGetsItsLineAndTheSummarySaysThatItIsSimulated() {
        assertThat(shell.berth("add-machine").exits(0).lines())
                .startsWith("created machine 0")
                .hasSize(2);
        Printed containers = shell.berth("add-machine lxd:0 -n 250").exits(0);

        assertThat(containers.lines())
                .startsWith("created container 0/lxd/0")
                .contains("created container 0/lxd/249", "created 250 machines");
        assertThat(containers.out()).contains("simulated");
        assertThat(containers.err()).isEmpty();
        assertThat(shell.berth("status").exits(0).out())
                .contains("simulated", "└─ 0/lxd/249", "251 machines: 251 running");
    }

    @Test
    void twoGoodMachinesAnd500OnAMissingParentEndPartialWithOneCause() {
        Shell piped = shell.withInput("{op: add-machines, machines: [{count: 2}, {count: 500, placement: 'lxd:9'}]}");

        assertThat(piped.berth("submit -").exits(3).lines())
                .startsWith("created machine 0", "created machine 1", "failed to create 500 machines")
                .filteredOn(line -> line.contains("×"))
                .singleElement()
                .asString()
                .startsWith("  500 × machine 9 not found");
        Summary summary = piped.berth("submit - --format json").exits(3).summary();
        assertThat(summary.state()).isEqualTo(RequestState.PARTIAL);
        assertThat(summary.counts()).isEqualTo(new Counts(502, 2, 500, 0));
        assertThat(summary.errors())
                .extracting(ErrorGroup::code, ErrorGroup::count)
                .containsExactly(tuple(ErrorCode.MACHINE_NOT_FOUND, 500));
    }

    @Test
    void flagsReachTheMachine(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("boot"), "#!/bin/sh\n");
        shell.berth(
                        "add-machine --series jammy --constraints mem=2G --constraints cores=2 --protect --label",
                        "note=a=b & é",
                        "--disks",
                        "fast,1G,2 3G",
                        "--user-data",
                        script)
                .exits(0);

        MachineView machine = shell.berth("status --format json --label", "note=a=b & é")
                .exits(0)
                .json(Status.class)
                .machines()
                .get(0);
        assertThat(machine.base()).hasToString("ubuntu@22.04");
        assertThat(machine.constraints()).isEqualTo(Map.of("mem", 2048, "cores", 2));
        assertThat(machine.disks()).extracting(Volume::size).containsExactly(1024L, 1024L, 3072L);
        assertThat(shell.berth("remove-machine 0 --force").exits(1).out()).contains("machine-protected");
        shell.berth("unprotect 0 no-such-application").exits(3);
        shell.berth("remove-machine 0").exits(0);
    }

    @Test
    void anIdIsSafeToRepeatAndRefusedForOtherContent() {
        shell.berth("add-machine -n 2 --id once").exits(0);

        assertThat(shell.berth("add-machine -n 2 --id once").exits(0).err()).contains("earlier result");
        assertThat(shell.berth("add-machine -n 3 --id once --format json")
                        .exits(1)
                        .json(Problem.class)
                        .code())
                .isEqualTo(ErrorCode.ID_REUSED);
        assertThat(shell.machines()).hasSize(2);
    }

    @Test
    void aDryRunSaysWhatWouldHappenAndChangesNothing() {
        assertThat(shell.berth("add-machine -n 2 --dry-run").exits(0).lines()).contains("would create 2 machines");
        assertThat(shell.machines()).isEmpty();
    }

    @Test
    void machinesAreRemovedByIdLabelOrRequest() {
        shell.berth("add-machine -n 2").exits(0);
        shell.berth("add-machine --label job=a").exits(0);
        shell.berth("add-machine --id mine").exits(0);

        assertThat(shell.berth("remove-machine 0").exits(0).lines()).startsWith("removed machine 0");
        assertThat(shell.berth("remove-machine --label job=a").exits(0).lines()).startsWith("removed machine 2");
        assertThat(shell.berth("remove-machine --request mine").exits(0).lines())
                .startsWith("removed machine 3");
        assertThat(shell.machines()).extracting(machine -> machine.id().text()).containsExactly("1");
    }

    @Test
    void aWaitThatTimesOutGivesTheCommandThatResumesIt() {
        Shell slow = fleet.shell("slow");
        String advice = slow.berth("add-machine -n 2 --timeout 100ms").exits(4).err();

        String resume = advice.substring(advice.indexOf("berth request ") + "berth ".length())
                .strip();
        assertThat(slow.berth(resume).exits(0).lines()).contains("created 2 machines");
    }

    @Test
    void aRequestThatIsNotWaitedForCanBeListedAndCancelled() {
        Shell stuck = fleet.shell("stuck");
        stuck.berth("add-machine --id long --no-wait").exits(0);
        await().untilAsserted(() -> assertThat(
                        stuck.berth("requests --state running").exits(0).out())
                .contains("long"));
        stuck.berth("request long").exits(4);

        stuck.berth("cancel long").exits(0);

        assertThat(stuck.berth("request long --wait --format json")
                        .exits(1)
                        .summary()
                        .state())
                .isEqualTo(RequestState.CANCELLED);
    }

    @Test
    void aFailedMachineShowsItsCauseInStatusAndCanBeRetried() {
        Shell broken = fleet.shell("broken");
        assertThat(broken.berth("add-machine --id doomed").exits(1).lines()).startsWith("failed to create 1 machine");

        String cause = broken.machines().get(0).error().message();
        assertThat(broken.berth("status --state failed").exits(0).out()).contains(cause);
        assertThat(broken.berth("retry doomed --format json").exits(1).summary().counts())
                .isEqualTo(new Counts(1, 0, 1, 0));
    }

    @Test
    void aTerminalSeesAProgressBarThatLeavesTheOutputAlone() {
        Printed printed = fleet.shell("slow")
                .onTerminal()
                .berth("add-machine -n 3 --format yaml")
                .exits(0);
        assertThat(printed.err()).contains("0/3").endsWith("\r\033[K");
        assertThat(printed.out()).contains("state: \"succeeded\"").doesNotContain("\r");
    }

    @Test
    void aWrongTokenIsAFailureThatSaysSo() {
        assertThat(shell.with("BERTH_TOKEN", "wrong")
                        .berth("add-machine")
                        .exits(1)
                        .err())
                .contains("token")
                .doesNotContain("wrong");
    }
}
