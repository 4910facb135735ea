package dev.berth.gateway.gather;

import static dev.berth.gateway.Results.failed;
import static dev.berth.gateway.Results.run;
import static dev.berth.gateway.Results.succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.inventory.Page;
import dev.berth.schemas.result.Result.RequestChanged;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.ErrorGroup;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SummariesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Failed creating instance \"berth-3f9a1c-#-lxd-0\": no space left",
                "open /var/lib/lxd/containers/berth-3f9a1c-#-lxd-0/rootfs: denied",
                "operation 0b7e1f3a-93c1-4c55-9d0e-00000#0000 failed",
                "no capacity (Service: Ec2, Status Code: 500, Request ID: abc#)",
                "instance i-0123456789#abcd ended at 2027-01-02T10:00:00.#Z",
                "No such container: 4f66ad9a0b2e#aa",
                "dial tcp 10.0.0.1:#: connection refused",
                "container #/lxd/0 for web/# failed: machine # is gone",
                "machines[#].constraints is invalid",
                "HTTP 500: only 499 of 501 fit"
            })
    void textThatNamesEachInstanceIsStillOneCause(String text) {
        Stream<Item> items = IntStream.range(100, 1000)
                .mapToObj(Integer::toString)
                .map(n ->
                        failed(Integer.parseInt(n), text.replace("#", n), "machine", n + "/lxd/0", "unit", "web/" + n));

        assertThat(summary(run("m", "r", 1, "failed", 900), items).errors())
                .extracting(ErrorGroup::count)
                .containsExactly(900);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            machine 8 not found              | machine 9 not found
            image debian/11 not found        | image debian/12 not found
            no ami-0123456789abcdef0         | no ami-0123456789abcdef1
            HTTP 500                         | HTTP 503
            pool fast is full                | pool slow is full
            """)
    void textThatDiffersInSubstanceIsTwoCauses(String one, String other) {
        Stream<Item> items = Stream.of(failed(0, one, "machine", "0"), failed(1, other, "machine", "1"));

        assertThat(summary(run("m", "r", 1, "failed", 2), items).errors()).hasSize(2);
    }

    @Test
    void groupsComeLargestFirstWithTheirLowestItemsWhateverTheOrderOfArrival() {
        List<Item> items = new ArrayList<>(IntStream.range(0, 90)
                .mapToObj(index -> failed(
                        index, index % 3 == 0 ? "rare" : "machine " + index + " is common", "machine", "" + index))
                .toList());
        Collections.shuffle(items, new Random(1));

        List<ErrorGroup> errors =
                summary(run("m", "r", 1, "failed", 90), items.stream()).errors();

        assertThat(errors)
                .extracting(ErrorGroup::message, ErrorGroup::count)
                .containsExactly(tuple("machine 1 is common", 60), tuple("rare", 30));
        assertThat(errors.get(1).items()).hasSize(Tally.SAMPLE_ITEMS).startsWith(0, 3, 6);
    }

    @Test
    void causesPastTheBoundShareAGroupAndStillAddUp() {
        Summary summary = summary(
                run("m", "r", 1, "failed", 5000),
                IntStream.range(0, 5000).mapToObj(index -> failed(index, "cause " + index)));

        assertThat(summary.errors()).hasSize(Tally.MAX_CAUSES + 1);
        assertThat(summary.errors().get(0).message()).isEqualTo("other causes, such as: cause 100");
        assertThat(summary.errors().stream().mapToInt(ErrorGroup::count).sum()).isEqualTo(5000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            succeeded | false | 3 | 3 | 0 | created 3 machines
            succeeded | true  | 3 | 3 | 0 | would create 3 machines
            partial   | false | 3 | 2 | 1 | failed to create 1 machine
            partial   | true  | 3 | 1 | 2 | would fail to create 2 machines
            running   | false | 5 | 2 | 1 | created 2 of 5 machines so far
            rejected  | false | 1 | 0 | 1 | no room
            succeeded | false | 0 | 0 | 0 | no machines to create
            """)
    void theMessageSaysWhatBecameOfTheItems(
            String state, boolean dryRun, int total, int good, int bad, String message) {
        Stream<Item> items = IntStream.range(0, good + bad)
                .mapToObj(index -> index < good ? succeeded(index) : failed(index, "no room"));

        Summary summary = summary(run("m", "r", 1, state, total, "dryRun", dryRun), items);

        assertThat(summary.message()).isEqualTo(message);
        assertThat(summary.counts()).isEqualTo(new Counts(total, good, bad, total - good - bad));
    }

    @Test
    void itemsThatNeverReportedAreCountedUnderTheRequestsOwnFault() {
        var run = run("m", "r", 1, "partial", 10, "errors", List.of(Fault.of(ErrorCode.INTERNAL, "a bug")));

        Summary summary = summary(run, Stream.of(succeeded(0)));

        assertThat(summary.counts()).isEqualTo(new Counts(10, 1, 9, 0));
        assertThat(summary.errors()).extracting(ErrorGroup::count).containsExactly(9);
    }

    @Test
    void theDecidersOwnWordsStandWhereNothingFailed() {
        var run = run("m", "r", 1, "succeeded", 0, "message", "at the maximum of 20");

        assertThat(summary(run, Stream.of()).message()).isEqualTo("at the maximum of 20");
    }

    @Test
    void aSummaryTooLargeForKafkaIsCutDownAndSaysSo() {
        List<Fault> faults = Collections.nCopies(400, Fault.of(ErrorCode.INVALID_REQUEST, "\u0001".repeat(1000)));

        byte[] record = SummaryRecords.write(summary(run("m", "r", 1, "rejected", 0, "errors", faults), Stream.of()));

        assertThat(record.length).isLessThanOrEqualTo(SummaryRecords.MAX_BYTES);
        Summary cut = Json.read(record, Summary.class);
        assertThat(cut.errors()).hasSize(100);
        assertThat(cut.notices()).singleElement().asString().contains("left out");
    }

    private static Summary summary(RequestChanged run, Stream<Item> items) {
        Tally tally = new Tally(Tally.Saved.EMPTY);
        items.forEach(tally::add);
        return Summaries.of(run, tally.save(), new Page<>(List.of(), null), false);
    }
}
