package dev.berth.worker.provider.ec2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Iterables;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.Target;
import dev.berth.worker.action.Token;
import dev.berth.worker.provider.Marks;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.TestModel;
import dev.berth.worker.provider.ec2.standin.StandInInstance;
import dev.berth.worker.provider.ec2.standin.StandInInstance.Disk;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one machine is made of, and what happens to it afterwards. */
class Ec2MachineTest extends OnStandIn {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void theLaunchCarriesWhatTheRequestAndTheSettingsAskFor() {
        String userData = "#cloud-config\nruncmd: [echo 'é & <b>=1+1']\n";
        Instance instance = model.ready(model.machine(spec(spec ->
                spec.constraints(Constraints.parse("mem=4G instance-role=web")).userData(userData))));

        assertThat(instance.hardware())
                .hasToString("arch=amd64 cores=2 cpu-power=40 instance-type=t3.medium mem=4096 zones=us-east-1b");
        assertThat(only().launch().parameters())
                .contains(
                        entry("InstanceType", "t3.medium"),
                        entry("SubnetId", "subnet-b"),
                        entry("SecurityGroupId.1", "sg-all"),
                        entry("KeyName", "ops"),
                        entry("IamInstanceProfile.Name", "web"),
                        entry("MetadataOptions.HttpTokens", "required"),
                        entry("UserData", Base64.getEncoder().encodeToString(userData.getBytes(UTF_8))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void aPublicAddressIsAskedForOrDeclinedOnTheInterface(String wanted) {
        model.ready(model.machine(spec(spec -> spec.constraints(Constraints.parse("allocate-public-ip=" + wanted)))));

        assertThat(only().launch().parameters())
                .contains(
                        entry("NetworkInterface.1.AssociatePublicIpAddress", wanted),
                        entry("NetworkInterface.1.SubnetId", "subnet-b"),
                        entry("NetworkInterface.1.SecurityGroupId.1", "sg-all"))
                .doesNotContainKeys("SubnetId", "SecurityGroupId.1");
    }

    @ParameterizedTest
    @CsvSource({"'', gp2, 8", "root-disk=4G, gp2, 8", "root-disk=20000M root-disk-source=gp3, gp3, 20"})
    void everyVolumeGoesWithTheMachineThoughTheImageWouldKeepItsRoot(String constraints, String pool, int size) {
        Order order = model.machine(spec(spec -> spec.constraints(Constraints.parse(constraints))
                .volumes(List.of(new Volume("", 10240), new Volume("sc1", 0)))));
        model.ready(order);

        assertThat(ec2.volumes())
                .extracting(Disk::device, Disk::pool, Disk::size)
                .containsExactly(
                        tuple("/dev/sda1", pool, size), tuple("/dev/sdf", "gp3", 10), tuple("/dev/sdg", "sc1", 125));
        model.delete(order.target());
        assertThat(ec2.volumes()).isEmpty();
    }

    @Test
    void theInstanceAndItsVolumesCarryTheLaunchFromTheStartAndTheMachineOnceReady() throws IOException {
        Order order = model.machine(spec(spec -> spec.labels(Map.of("role", "a&b <c>"))));
        Map<String, String> ofLaunch = Map.of(
                "berth.model", model.ref().uuid(),
                "berth.launch", order.target().token().launchText(model.ref()),
                "berth.labels", "role",
                "role", "a&b <c>",
                "team", "ops");
        provider.create(model.ref(), List.of(order));

        assertThat(List.of(only().tags(), ec2.volumes().get(0).tags())).containsOnly(ofLaunch);
        model.ready(order);
        model.ready(order);
        assertThat(List.of(only().tags(), ec2.volumes().get(0).tags()))
                .allSatisfy(tags -> assertThat(tags)
                        .containsAllEntriesOf(Marks.of(model.ref(), order.target()))
                        .containsEntry("Name", order.target().name()));
        assertThat(ec2.exchanges("CreateTags")).hasSize(1);
    }

    @Test
    void anUpdateChangesLabelsLeavesOtherPeoplesTagsAndStartsAStoppedInstance() {
        Order order = model.machine(spec(spec -> spec.labels(Map.of("old", "1", "kept", "1", "Name", "mine"))));
        Instance instance = model.ready(order);
        only().tags().put("backup", "daily");
        only().stop();
        assertThat(model.read(order)).isEqualTo(new Answer.Seen(instance, false, List.of()));

        Order relabelled = new Order(order.target(), spec(spec -> spec.labels(Map.of("kept", "2"))), order.since());

        assertThat(model.update(relabelled)).isEqualTo(new Answer.Ready(instance));
        assertThat(only().state()).isEqualTo("running");
        assertThat(only().tags())
                .contains(
                        entry("kept", "2"),
                        entry("backup", "daily"),
                        entry("Name", order.target().name()))
                .doesNotContainKey("old");
    }

    @Test
    void anInstanceThatWasMadeTooSmallReadsAsResizedAndAnUpdateSaysSo() {
        Order order = model.machine(spec(spec -> spec.constraints(Constraints.parse("mem=4G"))));
        model.ready(order);
        only().resize("t3.small");

        assertThat(((Answer.Seen) model.read(order)).resized()).containsExactly("constraints.mem");
        assertThat(kinds(List.of(model.update(order)))).containsExactly("unsupported");
    }

    @Test
    void aHiddenInstanceIsNotGoneForTheWorkerThatLaunchedIt() throws IOException {
        ec2.listNewInstancesAfter(MINUTE);
        List<Order> orders = launch(1);
        provider.create(model.ref(), orders);

        assertThat(kinds(provider.delete(model.ref(), targets(orders)))).containsExactly("waiting");
        assertThat(kinds(provider.read(model.ref(), orders))).containsExactly("provider-unavailable");
        ec2.skip(MINUTE);
        assertThat(model.delete(orders.get(0).target())).isEqualTo(new Answer.Gone());
        assertThat(ec2.live()).isEmpty();
    }

    @Test
    void aSweepFindsAMemberThatWasDeletedBeforeItsSiblingLaunchedIt() throws IOException {
        List<Order> orders = launch(2);
        Target abandoned = orders.get(1).target();
        assertThat(model.delete(abandoned)).isEqualTo(new Answer.Gone());
        model.ready(orders.get(0));
        Provider sweeper = anotherWorker();

        assertThat(sweeper.present(model.ref(), List.of(abandoned))).containsExactly(abandoned);
        TestModel.settle(() -> sweeper.delete(model.ref(), List.of(abandoned)));
        assertThat(ec2.live()).containsExactly(ec2.launched().get(0));
    }

    @Test
    void aSweepTakesMoreLaunchesThanAFilterHoldsAndFollowsThePages() throws IOException {
        List<Order> made =
                Stream.concat(launch(100).stream(), launch(100).stream()).toList();
        provider.create(model.ref(), made);
        List<Order> asked = Stream.concat(
                        made.stream(), Stream.generate(() -> launch(1).get(0)).limit(300))
                .toList();

        assertThat(anotherWorker().present(model.ref(), targets(asked))).isEqualTo(targets(made));
    }

    @Test
    void aCopyWithAllOfAMachinesTagsIsLeftAlone() {
        Order order = launch(1).get(0);
        model.ready(order);
        StandInInstance copy = ec2.launchForeign(only().tags());

        assertThat(model.delete(order.target())).isEqualTo(new Answer.Gone());
        assertThat(ec2.live()).containsExactly(copy);
    }

    @Test
    void aProtectedInstanceFailsAloneAndTheOthersAreTerminated() {
        List<Order> orders = launch(4);
        create(provider, orders);
        ec2.launched().get(2).protect(true);

        assertThat(kinds(TestModel.settle(() -> provider.delete(model.ref(), targets(orders)))))
                .containsExactly("gone", "gone", "provider-refused", "gone");
    }

    @Test
    void anImportedInstanceIsFoundByItsIdAndKeepsItsName() {
        StandInInstance foreign = ec2.launchForeign(Map.of("Name", "legacy"));
        Order order = imported(foreign.id());

        assertThat(((Answer.Seen) model.read(order)).instance().id()).isEqualTo(foreign.id());
        assertThat(model.update(order)).isInstanceOf(Answer.Ready.class);
        assertThat(foreign.tags()).containsOnly(entry("Name", "legacy"), entry("team", "ops"));
        assertThat(model.delete(order.target())).isEqualTo(new Answer.Gone());
        assertThat(model.read(order)).isEqualTo(new Answer.Gone());
        assertThat(model.failure(imported("i-*")).message()).isEqualTo("instance i-* not found");
        assertThat(ec2.launched()).containsExactly(foreign);
    }

    @Test
    void theConsoleIsReadAsTextEvenWhereTheLatestOutputIsNotOffered() throws IOException {
        String id = model.ready(launch(1).get(0)).id();
        assertThat(provider.console(id)).isEmpty();
        only().printOnConsole("login: é");
        ec2.fail("GetConsoleOutput", nth -> nth == 2, 400, "UnsupportedOperation");

        assertThat(List.of(provider.console(id), provider.console(id))).containsOnly("login: é");
    }

    private Order imported(String id) {
        MachineId machine = MachineId.topLevel(0);
        return new Order(
                new Target(machine, new Token(0, 0, 1), "berth-0", List.of(), null, List.of(), id),
                spec(spec -> spec),
                0);
    }

    private StandInInstance only() {
        return Iterables.getOnlyElement(ec2.launched());
    }
}
