package dev.berth.gateway.view;

import static dev.berth.gateway.Results.application;
import static dev.berth.gateway.Results.failed;
import static dev.berth.gateway.Results.items;
import static dev.berth.gateway.Results.machine;
import static dev.berth.gateway.Results.model;
import static dev.berth.gateway.Results.run;
import static dev.berth.gateway.Results.succeeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.berth.gateway.gather.RequestName;
import dev.berth.gateway.store.Key;
import dev.berth.gateway.store.Store;
import dev.berth.schemas.inventory.ApplicationView;
import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.inventory.MachineView;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.summary.Counts;
import dev.berth.schemas.summary.Item;
import dev.berth.schemas.summary.RequestState;
import dev.berth.schemas.summary.Summary;
import dev.berth.schemas.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ViewTest {
    @TempDir
    Path folder;

    private Store store;
    private ViewWriter writer;
    private Inventory inventory;
    private Runs runs;
    private long offset;

    @BeforeEach
    void open() {
        store = new Store(folder);
        store.open();
        writer = new ViewWriter(store);
        inventory = new Inventory(store);
        runs = new Runs(store);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void afterAnyHistoryEveryFilterPagesThroughExactlyItsMachinesInOrder(long seed) {
        Random random = new Random(seed);
        Map<MachineId, MachineView> truth = new TreeMap<>();
        commit(model("m"), model("m-2"), machine("m-2", "0"));
        for (int step = 0; step < 3000; step++) {
            String id = random.nextInt(120) + (random.nextBoolean() ? "" : "/lxd/" + random.nextInt(12));
            var changed = machine(
                    "m",
                    id,
                    "state",
                    List.of("pending", "running", "failed").get(random.nextInt(3)),
                    "request",
                    "r" + random.nextInt(2),
                    "instanceId",
                    "i-" + random.nextInt(2),
                    "addresses",
                    List.of("::" + random.nextInt(2)),
                    "units",
                    List.of("app-" + random.nextInt(2) + "/" + random.nextInt(2)),
                    "labels",
                    Map.of("a", "x".repeat(random.nextInt(3)), "b", "é\0" + random.nextInt(2)));
            if (random.nextInt(4) == 0) {
                remove(changed);
                truth.remove(changed.machine().id());
            } else {
                apply(changed);
                truth.put(changed.machine().id(), changed.machine());
            }
            if (random.nextInt(200) == 0) {
                writer.commit();
            }
        }
        writer.commit();

        MachineId host = Iterables.get(
                        Maps.filterKeys(
                                        truth,
                                        id -> id.isContainer()
                                                && id.root().text().length() == 1)
                                .keySet(),
                        8)
                .root();
        List<Map.Entry<String, String>> labels = List.of(Map.entry("a", ""), Map.entry("b", "é\0" + 1));
        for (var filter : List.of(
                new MachineFilter(null, null, List.of(), List.of(), null, false),
                new MachineFilter(MachineState.FAILED, null, List.of(), List.of(), null, false),
                new MachineFilter(null, null, List.of(Map.entry("a", "x")), List.of(), null, false),
                new MachineFilter(MachineState.RUNNING, "r1", labels, List.of(), null, false),
                new MachineFilter(null, null, List.of(), List.of("i-0", "::1", "app-1"), null, false),
                new MachineFilter(null, null, List.of(), List.of("app-0/1"), null, true),
                new MachineFilter(null, null, List.of(), List.of(), host, false),
                new MachineFilter(null, null, List.of(), List.of(), null, true))) {
            List<MachineView> expected = truth.values().stream()
                    .filter(each -> filter.state() == null || each.state() == filter.state())
                    .filter(each -> filter.request() == null || each.request().equals(filter.request()))
                    .filter(each -> each.labels().entrySet().containsAll(filter.labels()))
                    .filter(each -> List.of(
                                    each.instanceId(),
                                    each.addresses().get(0),
                                    each.units().get(0).application(),
                                    each.units().get(0).toString())
                            .containsAll(filter.names()))
                    .filter(each -> filter.within() == null || each.id().root().equals(filter.within()))
                    .filter(each -> !filter.topLevel() || !each.id().isContainer())
                    .toList();
            assertThat(all(
                            MachineView.class,
                            after -> inventory.machines("m", filter, after == null ? null : new MachineId(after), 3)))
                    .isNotEmpty()
                    .isEqualTo(expected);
        }
        assertThat(Maps.filterValues(inventory.model("m").machines(), count -> count > 0))
                .isEqualTo(truth.values().stream()
                        .collect(Collectors.groupingBy(MachineView::state, Collectors.counting())));
    }

    @Test
    void itemsThatArriveInAnyOrderArePagedByIndex() {
        var run = run("m", "r", 1, "partial", 1000);
        List<Item> all = IntStream.range(0, 1000)
                .mapToObj(index -> index % 10 == 3 ? failed(index, "no") : succeeded(index))
                .toList();
        List<Item> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, new Random(1));
        List<List<Item>> chunks = Lists.partition(shuffled, 70);
        IntStream.range(0, chunks.size()).forEach(chunk -> commit(items(run, chunk, chunks.get(chunk))));
        commit(run);

        Summary summary = runs.summary(run, false);

        assertThat(summary.counts()).isEqualTo(new Counts(1000, 900, 100, 0));
        assertThat(summary.items()).isEqualTo(all.subList(0, 100));
        assertThat(summary.next()).isEqualTo("99");
        assertThat(all(Item.class, after -> runs.items(run, null, itemCursor(after), 128)))
                .isEqualTo(all);
        assertThat(all(Item.class, after -> runs.items(run, Item.State.FAILED, itemCursor(after), 9)))
                .isEqualTo(all.stream().filter(item -> item.error() != null).toList());
    }

    @ParameterizedTest
    @CsvSource({"1, false, true", "100, false, true", "101, false, false", "2, true, false"})
    void theEndOfASmallRunBringsTheSummaryThatTheViewWouldGive(int size, boolean inTwoBatches, boolean brought) {
        var run = run("m", "r", 1, "partial", size);
        for (int index = size - 1; index >= 0; index--) {
            apply(items(run, index, List.of(index % 2 == 0 ? failed(index, "no") : succeeded(index))));
            if (inTwoBatches && index == 1) {
                writer.commit();
            }
        }
        apply(run);

        byte[] summary = Iterables.getLast(writer.commit()).summary();

        assertThat(summary).isEqualTo(brought ? Json.write(runs.summary(run, false)) : null);
    }

    @Test
    void aSummaryOfLargeItemsStopsItsPageEarly() {
        var run = run("m", "r", 1, "succeeded", 100);
        Map<String, String> labels = Map.of("k", "\u0001".repeat(4000));
        IntStream.range(0, 100).forEach(index -> apply(items(run, index, List.of(succeeded(index, "labels", labels)))));
        commit(run);

        Summary summary = runs.summary(run, false);

        assertThat(Json.write(summary).length).isLessThan(600 * 1024);
        assertThat(summary.next()).isEqualTo(Integer.toString(summary.items().size() - 1));
    }

    @Test
    void anIdStandsForItsHighestRunAndListsAreNewestFirst() {
        var rejected = run("m", "a", 9, "rejected", 0);
        var again = run("m", "a", 300, "succeeded", 0);
        commit(rejected, run("m", "ab", 10, "running", 1), run("m", "a", 300, "running", 0));
        commit(again);

        assertThat(runs.current(new RequestName("m", "a"))).contains(again);
        assertThat(all(
                        Summary.class,
                        after -> runs.list("m", null, null, after == null ? null : Long.valueOf(after), 1)))
                .extracting(Summary::id)
                .containsExactly("a", "ab", "a");
        assertThat(runs.list("m", RequestState.RUNNING, null, null, 10)
                        .parse(Summary.class)
                        .items())
                .extracting(Summary::id)
                .containsExactly("ab");
    }

    @Test
    void anApplicationsUnitsAreThoseOnItsMachinesInOrderOfNumber() {
        commit(
                model("m"),
                application("m", "web"),
                application("m", "web-2"),
                machine("m", "0", "units", List.of("web/10", "web-2/0")),
                machine("m", "1/lxd/0", "units", List.of("web/9", "web/2")));
        commit(machine("m", "1/lxd/0", "units", List.of("web/9")));

        assertThat(all(ApplicationView.class, after -> inventory.applications("m", 2, after, 1)))
                .extracting(each -> Lists.transform(each.units(), unit -> unit.name() + "@" + unit.machine())
                        .toString())
                .containsExactly("[web/9@1/lxd/0, web/10@0]", "[web-2/0@0]");
        assertThat(new String(inventory.applications("m", 0, null, 1).toJson(), UTF_8))
                .contains("\"units\":[]", "\"unitCount\":2");
    }

    @Test
    void theFleetsCensusFollowsEveryModelAcrossCommits() {
        commit(machine("m", "0"), machine("m", "1"), machine("n", "0"));
        remove(machine("m", "0"));
        commit(machine("n", "0", "state", "failed"), machine("n", "1"));

        assertThat(Maps.filterValues(inventory.machinesByState(), count -> count > 0))
                .isEqualTo(Map.of(MachineState.RUNNING, 2L, MachineState.FAILED, 1L));
    }

    @Test
    void activityCountsEachEndedRequestOnceInThePeriodOfItsEnd() {
        Instant now = Instant.parse("2027-01-02T10:30:30Z");
        var partial = run("m", "a", 1, "partial", 3, "endedAt", now.minusSeconds(31));
        commit(model("m"), model("n"), run("m", "a", 1, "running", 3), items(partial, 0, List.of(succeeded(0))));
        commit(items(partial, 1, List.of(succeeded(1), failed(2, "no"))), partial);
        commit(
                partial,
                run("m", "cancelled", 2, "cancelled", 5, "endedAt", now),
                run("m", "ahead", 3, "succeeded", 0, "endedAt", now.plusSeconds(90)),
                run("m", "old", 4, "failed", 7, "endedAt", now.minusSeconds(3571)),
                run("m", "open", 5, "running", 100),
                run("m", "plan", 6, "failed", 100, "endedAt", now, "dryRun", true),
                run("m", "refused", 7, "rejected", 100, "endedAt", now),
                run("n", "other", 8, "failed", 20, "endedAt", now));

        assertThat(inventory.activity("m", name -> true, Activity.Span.HOUR, now))
                .hasSize(60)
                .filteredOn(period -> period.requests() > 0)
                .containsExactly(
                        new Activity.Period(Instant.parse("2027-01-02T10:29:00Z"), 1, 2, 1),
                        new Activity.Period(Instant.parse("2027-01-02T10:30:00Z"), 2, 0, 5));
        assertThat(inventory.activity(null, name -> true, Activity.Span.WEEK, now))
                .last()
                .isEqualTo(new Activity.Period(Instant.parse("2027-01-02T09:00:00Z"), 5, 2, 33));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tombstonesLeaveNothingBehindButTheOffset(boolean inTheSameBatch) {
        var run = run("m", "r", 1, "partial", 2, "endedAt", Instant.EPOCH);
        List<Result> results = List.of(
                model("m"),
                application("m", "web"),
                machine("m", "0", "labels", Map.of("a", "b"), "units", List.of("web/0")),
                items(run, 0, List.of(succeeded(0), failed(1, "no"))),
                run);
        results.forEach(this::apply);
        if (!inTheSameBatch) {
            writer.commit();
        }

        results.forEach(this::remove);
        writer.commit();

        assertThat(store.<List<Key>>read(snapshot -> snapshot.keys(Key.EMPTY)))
                .containsExactly(Layout.OFFSETS.number(0));
    }

    @Test
    void aReopenedViewCarriesOnFromItsLastCommit() {
        commit(model("m"), machine("m", "0"));
        apply(machine("m", "1"));

        close();
        open();

        assertThat(writer.offset(0)).hasValue(2);
        assertThat(inventory.machinesByState()).containsEntry(MachineState.RUNNING, 1L);
    }

    @Test
    void aDamagedViewOpensEmpty() throws IOException {
        commit(model("m"));
        close();
        Files.writeString(folder.resolve("CURRENT"), "garbage");

        open();

        assertThat(writer.offset(0)).isEmpty();
    }

    @Test
    void anUnreadableResultIsPassedOverAndANewerFormatIsNot() {
        writer.apply(0, 0, "machine/m/0".getBytes(UTF_8), "{\"machine\":{}}".getBytes(UTF_8));
        writer.apply(0, 1, "request/m/1".getBytes(UTF_8), "{".getBytes(UTF_8));
        writer.apply(0, 2, "nonsense".getBytes(UTF_8), null);
        writer.apply(0, 3, null, null);
        writer.commit();

        assertThat(writer.offset(0)).hasValue(4);
        assertThatThrownBy(() -> writer.apply(0, 4, "machine/m/0".getBytes(UTF_8), "{\"format\":2}".getBytes(UTF_8)))
                .hasMessageContaining("upgrade this gateway");
    }

    @Test
    void aViewIsRebuiltIfItIsFromAnotherTopicOrCouldHaveMissedATombstone() {
        Origin origin = Origin.of("one", Instant.EPOCH);

        assertThat(origin.flaw("one", Instant.EPOCH.plus(Duration.ofDays(5)))).isEmpty();
        assertThat(origin.flaw("one", Instant.EPOCH.plus(Duration.ofDays(7)))).isPresent();
        assertThat(origin.flaw("two", Instant.EPOCH)).isPresent();
    }

    private static int itemCursor(String after) {
        return after == null ? Runs.FIRST_ITEM : Integer.parseInt(after);
    }

    private static <T> List<T> all(Class<T> type, Function<String, JsonPage> pages) {
        List<T> all = new ArrayList<>();
        String after = null;
        do {
            JsonNode page = Json.read(pages.apply(after).toJson(), JsonNode.class);
            page.get("items").forEach(row -> all.add(Json.MAPPER.convertValue(row, type)));
            after = page.get("next").textValue();
        } while (after != null);
        return all;
    }

    private void commit(Result... results) {
        Stream.of(results).forEach(this::apply);
        writer.commit();
    }

    private void apply(Result result) {
        writer.apply(0, offset++, result.key().toString().getBytes(UTF_8), Json.write(result));
    }

    private void remove(Result result) {
        writer.apply(0, offset++, result.key().toString().getBytes(UTF_8), null);
    }
}
