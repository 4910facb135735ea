package dev.berth.cli.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.ec2.standin.Ec2StandIn;
import dev.berth.worker.provider.ec2.standin.Ec2StandIn.Exchange;
import dev.berth.worker.provider.ec2.standin.StandInInstance;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Commands, through the whole fleet, to an EC2 that misbehaves. Each test has a provider and an account of its own. */
class Ec2FleetTest {
    private static final String RUN = "RunInstances";
    private static final int RATE = 10;
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Map<String, Ec2StandIn> ACCOUNTS = Maps.toMap(
            List.of("large", "lossy", "late", "cancelled", "small", "atomic", "paced", "zoned"),
            name -> new Ec2StandIn());
    private static final Map<String, Map<String, ?>> SETTINGS = Map.of(
            "paced", Map.of("rate", RATE),
            "zoned", Map.of("subnets", Map.of("us-east-1a", "subnet-a", "us-east-1b", "subnet-b")));
    private static final TestFleet FLEET = TestFleet.start(new String(
            Json.write(Map.of(
                    "providers",
                    Maps.transformEntries(
                            ACCOUNTS, (name, account) -> account.keys(SETTINGS.getOrDefault(name, Map.of()))))),
            UTF_8));

    private Ec2StandIn ec2;
    private Shell shell;

    @AfterAll
    static void stop() {
        FLEET.close();
        ACCOUNTS.values().forEach(Ec2StandIn::close);
    }

    @Test
    void aThousandMachinesUnderLostRepliesAndThrottlingAreAThousandInstancesFromFewLaunchCalls() {
        use("large");
        ec2.loseReplies(RUN, nth -> nth % 3 == 0);
        ec2.throttle(RUN, 5, 2);
        ec2.fail(RUN, nth -> nth == 4, 503, "RequestLimitExceeded");
        ec2.listNewInstancesAfter(Duration.ofSeconds(2));
        ec2.loseReplies("CreateTags", nth -> nth % 400 == 7);
        ec2.fail("DescribeInstances", nth -> nth % 20 == 12, 503, "RequestLimitExceeded");
        ec2.loseReplies("TerminateInstances", nth -> nth % 3 == 0);

        assertThat(run("add-machine -n 1000 --disks 10G", 0).counts()).isEqualTo(new Counts(1000, 1000, 0, 0));

        assertThat(ec2.launched()).hasSize(1000);
        assertMachinesAreTheLiveInstances();
        assertThat(ec2.exchanges(RUN))
                .hasSizeLessThan(50)
                .extracting(Exchange::result)
                .contains("lost", "RequestLimitExceeded");
        run("destroy-model " + shell.environment().get("BERTH_MODEL"), 0);
        assertThat(ec2.live()).isEmpty();
        assertThat(ec2.volumes()).isEmpty();
    }

    @Test
    void whenTheReplyToALaunchIsLostTheRetryFindsTheFirstInstance() {
        use("lossy");
        ec2.loseReplies(RUN, nth -> nth == 0);

        Summary summary = run("add-machine", 0);

        assertThat(ec2.exchanges(RUN).get(0).result()).isEqualTo("lost");
        assertThat(ec2.launched())
                .extracting(StandInInstance::id)
                .containsExactly(summary.items().get(0).instanceId());
    }

    @Test
    void instancesThatAreHiddenForAMinuteAreWaitedForAndNotLaunchedAgain() {
        use("late");
        ec2.listNewInstancesAfter(MINUTE);
        ec2.loseReplies(RUN, nth -> nth == 0);
        shell.berth("add-machine -n 3 --id late --no-wait");
        await().until(() -> ec2.exchanges(RUN).size() >= 2
                && ec2.exchanges("DescribeInstances").size() >= 4);
        assertThat(shell.machines()).extracting(MachineView::state).containsOnly(MachineState.PENDING);

        ec2.skip(MINUTE);

        assertThat(run("add-machine -n 3 --id late", 0).counts().succeeded()).isEqualTo(3);
        assertThat(ec2.launched()).hasSize(3);
        assertMachinesAreTheLiveInstances();
    }

    @Test
    void instancesThatAreStillHiddenWhenTheirRequestIsCancelledAreTerminated() {
        use("cancelled");
        ec2.listNewInstancesAfter(MINUTE);
        shell.berth("add-machine -n 3 --id unwanted --no-wait");
        await().until(() -> ec2.launched().size() == 3);
        shell.berth("cancel unwanted --no-wait");
        await().until(() -> shell.machines().stream().noneMatch(machine -> machine.state() == MachineState.PENDING));

        ec2.skip(MINUTE);

        await().until(() -> ec2.live().isEmpty());
    }

    @Test
    void whenFourOfTenFitTheRestAreOutOfCapacityAndARetryMakesOnlyThose() {
        use("small");
        ec2.limitCapacity(4);

        Summary summary = run("add-machine -n 10 --id ten", 3);

        assertThat(summary.counts()).isEqualTo(new Counts(10, 4, 6, 0));
        assertThat(summary.errors())
                .extracting(ErrorGroup::code, ErrorGroup::count, ErrorGroup::retryable)
                .containsExactly(tuple(ErrorCode.OUT_OF_CAPACITY, 6, true));
        assertThat(ec2.launched()).hasSize(4);

        ec2.limitCapacity(100);
        assertThat(run("retry ten", 0).counts().succeeded()).isEqualTo(6);
        assertThat(ec2.launched()).hasSize(10);
        assertMachinesAreTheLiveInstances();
    }

    @Test
    void anAtomicRequestThatOnlyPartlyFitsLeavesNothing() {
        use("atomic");
        ec2.limitCapacity(4);

        Summary summary = run("add-machine -n 10 --atomic --disks 10G", 1);

        assertThat(summary.errors()).extracting(ErrorGroup::code).contains(ErrorCode.OUT_OF_CAPACITY);
        assertThat(ec2.launched()).hasSize(4);
        assertThat(ec2.live()).isEmpty();
        assertThat(ec2.volumes()).isEmpty();
        assertThat(shell.machines()).isEmpty();
    }

    @Test
    void throttlingDelaysMachinesWithoutFailingThemAndRequestsStayUnderTheRate() {
        use("paced");
        ec2.fail(RUN, nth -> nth < 2, 503, "RequestLimitExceeded");
        ec2.fail("CreateTags", nth -> nth == 5, 503, "RequestLimitExceeded");

        assertThat(run("add-machine -n 40", 0).counts()).isEqualTo(new Counts(40, 40, 0, 0));

        // Unused permits are saved for up to a second. A slow machine only widens the span.
        List<Exchange> tagging = ec2.exchanges("CreateTags");
        Duration span =
                Duration.between(tagging.get(0).at(), Iterables.getLast(tagging).at());
        assertThat(tagging).hasSizeLessThanOrEqualTo((int) (RATE * (span.toMillis() / 1000.0 + 1.5)));
        assertThat(ec2.launched()).hasSize(40);
    }

    @Test
    void anApplicationIsSpreadOverTheZonesSubnetsInOneLaunchEach() {
        use("zoned");

        run("add-unit web -n 6", 0);

        assertThat(ec2.exchanges(RUN))
                .extracting(
                        launch -> launch.query().get("SubnetId"),
                        launch -> launch.query().get("MaxCount"))
                .containsExactlyInAnyOrder(tuple("subnet-a", "3"), tuple("subnet-b", "3"));
    }

    private void use(String provider) {
        ec2 = ACCOUNTS.get(provider);
        shell = FLEET.shell(provider);
    }

    private Summary run(String command, int status) {
        return shell.berth(command + " --format json --timeout 2m")
                .exits(status)
                .summary();
    }

    private void assertMachinesAreTheLiveInstances() {
        assertThat(shell.machines().stream()
                        .collect(Collectors.toMap(
                                MachineView::instanceId, machine -> machine.id().text())))
                .isEqualTo(ec2.live().stream()
                        .collect(Collectors.toMap(
                                StandInInstance::id, instance -> instance.tags().get("berth.machine"))));
    }
}
