package dev.berth.worker.decider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.inventory.MachineState;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.Action;
import dev.berth.worker.action.Answer;
import dev.berth.worker.action.Call;
import dev.berth.worker.action.Report;
import dev.berth.worker.codec.Codec;
import dev.berth.worker.decider.state.Key;
import dev.berth.worker.execute.Job;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every version must carry on from the topics that each earlier format left. {@code -DwriteFormat=true} writes the
 * current format's sample.
 */
class StoredFormatTest {
    private static final Path SAMPLES = Path.of("src/test/resources/formats");
    private static final Path CURRENT = SAMPLES.resolve(Codec.FORMAT + ".tsv");

    @BeforeAll
    static void writeIfAsked() throws IOException {
        if (Boolean.getBoolean("writeFormat")) {
            FormatScenario.play().write(CURRENT);
        }
    }

    static IntStream formats() {
        return IntStream.rangeClosed(1, Codec.FORMAT);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void workThatAnEarlierVersionBeganIsFinishedAndAllThatItStoredExpires(int format) throws IOException {
        carryOn(TopicContents.read(SAMPLES.resolve(format + ".tsv")));
    }

    @Test
    void theCurrentFormatsSampleHoldsEveryKindOfRecord() throws IOException {
        Set<Class<?>> kinds = carryOn(TopicContents.read(CURRENT));

        assertThat(kinds)
                .as("the kinds in %s: add what is missing to FormatScenario, and see docs/development.md", CURRENT)
                .containsAll(WorkTypes.ALL)
                .containsAll(Stream.of(Op.class, Call.class, Answer.class, Report.class, Result.class)
                        .<Class<?>>flatMap(family -> Stream.of(family.getPermittedSubclasses()))
                        // It never waits, and so is never stored.
                        .filter(kind -> kind != Op.Cancel.class)
                        .toList())
                .containsAll(carryOn(FormatScenario.play()));
    }

    /** Returns the kinds of record that it read from the contents. */
    private static Set<Class<?>> carryOn(TopicContents contents) {
        Set<Class<?>> kinds = new HashSet<>();
        MemoryFleet fleet = new MemoryFleet(FormatScenario.SETTINGS) {
            @Override
            public <V> V get(Key<V> key) {
                V value = super.get(key);
                if (Arrays.equals(stored.get(key.text()), contents.state().get(key.text()))) {
                    addKinds(value, kinds);
                }
                return value;
            }
        };
        open(contents, fleet, kinds);
        fleet.pass(Duration.ofMinutes(20));

        assertThat(fleet.feed.reports())
                .allMatch(report -> report.state().isFinal())
                .filteredOn(report -> report.status.id().startsWith(FormatScenario.SOUND))
                .isNotEmpty()
                .allSatisfy(report ->
                        assertThat(report.faults()).as(report.status.id()).isEmpty());
        Stream<String> running = fleet.feed.machines().stream()
                .filter(machine -> machine.state() == MachineState.RUNNING
                        && !machine.id().text().equals(FormatScenario.RECORDED))
                .map(machine -> machine.instanceId().equals(FormatScenario.FOUND)
                        ? FormatScenario.FOUND
                        : machine.id().text());
        assertThat(fleet.cloud.machines())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(running, Stream.of(FormatScenario.KEPT)).toList());
        fleet.send(FormatScenario.FIRST_REQUEST);
        assertThat(fleet.feed.verdicts).hasSize(2).allMatch(Result.Resubmitted::sameContent);

        fleet.pass(Duration.ofHours(2));
        assertThat(fleet.feed.machines()).allMatch(machine -> machine.expiresAt() == null);
        fleet.run("'id':'last','op':'destroy-model'");
        fleet.pass(Duration.ofDays(31));
        assertThat(fleet.cloud.machines()).containsExactly(FormatScenario.KEPT);
        assertThat(fleet.stored).containsOnlyKeys("partition");
        assertThat(fleet.feed.latest).isEmpty();
        return kinds;
    }

    /** Both internal topics are read again from their start, as after a loss of offsets. */
    private static void open(TopicContents contents, MemoryFleet fleet, Set<Class<?>> kinds) {
        fleet.now = contents.time();
        fleet.stored.putAll(contents.state());
        fleet.restart(fleet.settings());
        contents.results().forEach(record -> {
            Result result = record.getValue().isEmpty()
                    ? null
                    : Json.read(record.getValue().getBytes(UTF_8), Result.class);
            addKinds(result, kinds);
            fleet.feed.accept(record.getKey(), result);
        });
        for (byte[] record : contents.actions()) {
            Action action = Codec.decode(Action.class, record);
            addKinds(action, kinds);
            action.tasks().forEach(task -> fleet.jobs.add(new Job(action, task, () -> {})));
        }
        // The calls that had been made long before bring the provider to where it was.
        FormatScenario.prepare(fleet.cloud);
        fleet.callAt(
                fleet.jobs.stream()
                        .filter(job -> job.action().notAfter() < fleet.now)
                        .toList(),
                0);
        for (byte[] record : contents.outcomes()) {
            Report report = Codec.decode(Report.class, record);
            addKinds(report, kinds);
            if (report instanceof Report.Outcomes outcomes) {
                fleet.decide(new Input.Answered(outcomes.model(), outcomes.outcomes()));
            }
        }
    }

    private static void addKinds(Object value, Set<Class<?>> kinds) {
        if (value instanceof Iterable<?> elements) {
            elements.forEach(element -> addKinds(element, kinds));
        } else if (value instanceof Map<?, ?> map) {
            addKinds(map.values(), kinds);
        } else if (value instanceof Record record) {
            kinds.add(record.getClass());
            for (RecordComponent component : record.getClass().getRecordComponents()) {
                Method accessor = component.getAccessor();
                accessor.setAccessible(true);
                try {
                    addKinds(accessor.invoke(record), kinds);
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError(component.toString(), e);
                }
            }
        }
    }
}
