package dev.berth.worker.provider.ec2;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.schemas.error.Fault;
import dev.berth.worker.action.Answer;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.Provider.Order;
import dev.berth.worker.provider.ec2.standin.Ec2StandIn.Exchange;
import dev.berth.worker.provider.ec2.standin.StandInInstance;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Launches under the faults that EC2 is known for. */
class Ec2LaunchTest extends OnStandIn {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void anySubsetOnAnyWorkerSendsTheSameRequestAndFindsItsOwnMembers() throws IOException {
        ec2.listNewInstancesAfter(MINUTE);
        List<Order> orders = launch(5);
        for (List<Order> some : List.of(orders.subList(3, 4), orders.subList(0, 2), orders)) {
            assertThat(kinds(anotherWorker().create(model.ref(), some))).containsOnly("waiting");
        }
        ec2.skip(MINUTE);

        assertThat(ec2.exchanges(RUN))
                .hasSize(3)
                .extracting(Exchange::query)
                .containsOnly(ec2.launched().get(0).launch());
        assertThat(ec2.launched()).hasSize(5);
        assertThat(ec2.launched().get(0).launch().get("ClientToken"))
                .isEqualTo(orders.get(0).target().token().launchText(model.ref()));
        assertThat(model.ready(orders.get(3)).id())
                .isEqualTo(ec2.launched().get(3).id());
    }

    @Test
    void pollingForHiddenInstancesDoesNotRepeatTheLaunch() throws IOException {
        ec2.listNewInstancesAfter(MINUTE);
        List<Order> orders =
                Stream.concat(launch(3).stream(), launch(2).stream()).toList();
        for (int poll = 0; poll < 3; poll++) {
            assertThat(kinds(provider.create(model.ref(), orders))).hasSize(5).containsOnly("waiting");
        }

        assertThat(ec2.exchanges(RUN)).hasSize(2);
        assertThat(ec2.exchanges("DescribeInstances")).hasSize(3);
    }

    @Test
    void aLostReplyIsTransientAndTheNextTryFindsTheSameInstances() throws IOException {
        ec2.listNewInstancesAfter(MINUTE);
        ec2.loseReplies(RUN, nth -> nth == 0);
        List<Order> orders = launch(4);

        assertThat(kinds(provider.create(model.ref(), orders))).containsOnly("provider-unavailable");
        assertThat(ec2.exchanges(RUN)).as("the SDK does not retry").hasSize(1);
        assertThat(kinds(provider.create(model.ref(), orders))).containsOnly("waiting");
        ec2.skip(MINUTE);
        assertThat(kinds(create(provider, orders))).containsOnly("ready");
        assertThat(ec2.launched()).hasSize(4);
    }

    @Test
    void membersBeyondWhatWasGrantedAreOutOfCapacityAtOnceWhileTheOthersAreStillHidden() throws IOException {
        ec2.limitCapacity(2);
        ec2.listNewInstancesAfter(MINUTE);
        List<Order> orders = launch(4);

        assertThat(kinds(provider.create(model.ref(), orders)))
                .containsExactly("waiting", "waiting", "out-of-capacity", "out-of-capacity");
        ec2.limitCapacity(10);
        ec2.skip(MINUTE);
        assertThat(kinds(create(anotherWorker(), orders.subList(0, 2)))).containsOnly("ready");
        assertThat(ec2.launched())
                .as("polling makes nothing for the failed members")
                .hasSize(2);
    }

    @Test
    void whatAPartialLaunchLeftIsMadeOnceIfRoomAppearsBeforeAnyoneHeard() throws IOException {
        ec2.limitCapacity(2);
        ec2.listNewInstancesAfter(MINUTE);
        ec2.loseReplies(RUN, nth -> nth == 0 || nth == 2);
        List<Order> orders = launch(5);
        provider.create(model.ref(), orders);
        ec2.limitCapacity(100);
        anotherWorker().create(model.ref(), orders);
        anotherWorker().create(model.ref(), orders);
        ec2.skip(MINUTE);

        assertThat(orders.stream().map(order -> model.ready(order).id()))
                .containsExactlyElementsOf(Lists.transform(ec2.launched(), StandInInstance::id))
                .hasSize(5);
    }

    @Test
    void aTerminatedMemberFailsWithItsReasonAndItsSiblingsComeUp() throws IOException {
        ec2.listNewInstancesAfter(MINUTE);
        List<Order> orders = launch(3);
        provider.create(model.ref(), orders);
        ec2.launched().get(0).terminate("Server.InsufficientInstanceCapacity");
        ec2.launched().get(1).terminate("Server.InternalError");
        Provider other = anotherWorker();

        assertThat(kinds(other.create(model.ref(), orders))).containsOnly("waiting");
        assertThat(Iterables.getLast(ec2.exchanges(RUN)).result()).isEqualTo("IdempotentInstanceTerminated");
        ec2.skip(MINUTE);
        assertThat(kinds(create(other, orders))).containsExactly("out-of-capacity", "provider-refused", "ready");
        assertThat(ec2.launched()).hasSize(3);
    }

    @Test
    void aMemberThatEc2NeitherListsNorLaunchesFailsAfterABoundAndIsNotMade() throws IOException {
        ec2.limitCapacity(1);
        List<Order> orders = launch(2);
        model.ready(orders.get(0));
        model.delete(orders.get(0).target());
        Provider other = anotherWorker();

        assertThat(kinds(other.create(model.ref(), orders.subList(1, 2)))).containsExactly("waiting");
        ec2.skip(Launches.LISTING_DELAY);
        assertThat(kinds(other.create(model.ref(), orders.subList(1, 2)))).containsExactly("provider-refused");
        assertThat(ec2.launched()).hasSize(1);
    }

    @Test
    void aRepeatedCreateDoesNotBringBackARemovedMachine() {
        Order order = launch(1).get(0);
        model.ready(order);
        model.delete(order.target());

        assertThat(kinds(create(anotherWorker(), List.of(order)))).containsExactly("provider-refused");
        assertThat(ec2.live()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "503, RequestLimitExceeded, provider-unavailable",
        "400, RequestResourceCountExceeded, provider-unavailable",
        "500, InternalError, provider-unavailable",
        "400, RequestExpired, provider-unavailable",
        "500, InsufficientInstanceCapacity, out-of-capacity",
        "400, InsufficientFreeAddressesInSubnet, out-of-capacity",
        "400, VcpuLimitExceeded, quota-exceeded",
        "400, InvalidSubnetID.NotFound, provider-refused",
        "403, UnauthorizedOperation, provider-refused"
    })
    void anErrorIsClassifiedByItsCodeAndNamesIt(int status, String code, String kind) {
        ec2.fail(RUN, nth -> true, status, code);

        Fault fault = model.failure(launch(1).get(0));

        assertThat(fault.code()).hasToString(kind);
        assertThat(fault.message()).contains(code);
    }

    @Test
    void aRefusedLaunchDoesNotFailAnotherInTheSameCall() throws IOException {
        List<Order> orders = List.of(
                model.machine(spec(spec -> spec.image("ami-missing"))),
                launch(1).get(0));

        assertThat(kinds(create(provider, orders))).containsExactly("provider-refused", "ready");
        assertThat(model.failure(orders.get(0)).message()).contains("InvalidAMIID.NotFound", "ami-missing");
    }

    @ParameterizedTest
    @ValueSource(strings = {RUN, "CreateTags"})
    void aCallSendsNothingMoreOnceItIsThrottled(String action) throws IOException {
        ec2.fail(action, nth -> nth == 1, 503, "RequestLimitExceeded");
        List<Order> orders = Stream.generate(() -> launch(1).get(0)).limit(4).toList();
        List<Answer> answers = List.of();
        while (ec2.exchanges(action).isEmpty()) {
            answers = provider.create(model.ref(), orders);
        }

        assertThat(kinds(answers)).endsWith("provider-unavailable", "waiting", "waiting");
        assertThat(ec2.exchanges(action)).hasSize(2);
        assertThat(kinds(create(provider, orders))).containsOnly("ready");
    }

    @Test
    void aThrottledLaunchHoldsBackThoseOfLaterCalls() throws IOException {
        ec2.fail(RUN, nth -> nth == 0, 503, "RequestLimitExceeded");
        provider.create(model.ref(), launch(1));
        // Turning the clock back keeps the pause from ending on a slow machine.
        ec2.skip(MINUTE.negated());
        List<Order> later = launch(1);

        assertThat(kinds(provider.create(model.ref(), later))).containsExactly("waiting");
        assertThat(ec2.exchanges(RUN)).hasSize(1);
        ec2.skip(MINUTE.plusSeconds(1));
        assertThat(kinds(create(provider, later))).containsExactly("ready");
    }

    @Test
    void anInstanceIsNotReadyWhileItBoots() throws IOException {
        ec2.bootIn(MINUTE);
        List<Order> orders = launch(1);
        provider.create(model.ref(), orders);

        assertThat(provider.create(model.ref(), orders))
                .singleElement()
                .isInstanceOfSatisfying(
                        Answer.InProgress.class,
                        answer -> assertThat(answer.waitingFor()).isEqualTo("the instance to start"));
        ec2.skip(MINUTE);
        assertThat(model.ready(orders.get(0)).addresses()).containsExactly("198.51.100.1");
    }

    @Test
    void havingNoCredentialsFailsAtOnceButLosingThemIsTransient() throws IOException {
        AtomicBoolean available = new AtomicBoolean();
        Provider worker = worker(() -> {
            if (!available.get()) {
                throw SdkClientException.create("none in the chain");
            }
            return AwsBasicCredentials.create("testing", "testing");
        });

        assertThat(kinds(create(worker, launch(1)))).containsExactly("provider-refused");
        available.set(true);
        assertThat(worker.survey().zones()).contains("us-east-1a");
        available.set(false);
        assertThat(kinds(create(worker, launch(1)))).containsExactly("provider-unavailable");
    }
}
