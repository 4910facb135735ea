package dev.berth.worker.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.schemas.result.Result;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.decider.run.DeciderSettings;
import dev.berth.worker.provider.sim.SimSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadAheadTest {
    private static final Topics TOPICS = Topics.DEFAULT;
    private static final List<String> POLL = List.of(
            "{\"id\":\"model\",\"model\":\"m\",\"op\":\"add-model\"}",
            oneMachine("a"),
            oneMachine("b"),
            "garbage",
            oneMachine("c"),
            oneMachine("d"));

    @TempDir
    Path folder;

    /** What was polled is forgotten when a worker stops, which Streams allows after any record. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void eachRecordIsDecidedOnceAndInOrderWhereverTheWorkerStops(int stopsAfter) {
        try (TopologyTestDriver driver = driver()) {
            var requests = driver.createInputTopic(TOPICS.requests(), new StringSerializer(), new StringSerializer());
            poll(POLL);
            for (int offset = 0; offset < POLL.size(); offset++) {
                if (offset == stopsAfter) {
                    poll(POLL.subList(0, 1));
                }
                requests.pipeInput("m", POLL.get(offset));
                if (offset == 0) {
                    assertThat(machinesAndRepeats(driver)).containsExactly("0 for a", "1 for b");
                }
            }

            assertThat(machinesAndRepeats(driver)).containsExactly("2 for c", "3 for d");
            assertThat(read(driver, TOPICS.unreadable())).hasSize(1);
        }
    }

    private TopologyTestDriver driver() {
        var fleet = new DeciderProcessor.Fleet(
                new DeciderSettings(Map.of("toy", SimSettings.DEFAULT.rules()), Policies.NONE),
                TOPICS,
                1,
                Clock.fixed(Instant.parse("2027-01-01T00:00:00Z"), ZoneOffset.UTC),
                DeciderMeters.in(new SimpleMeterRegistry()));
        Properties properties = new Properties();
        properties.put(StreamsConfig.STATE_DIR_CONFIG, folder.toString());
        properties.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        properties.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
        return new TopologyTestDriver(Deciders.topology(fleet), properties);
    }

    private static void poll(List<String> values) {
        List<ConsumerRecord<byte[], byte[]>> records = IntStream.range(0, values.size())
                .mapToObj(offset -> new ConsumerRecord<byte[], byte[]>(
                        TOPICS.requests(), 0, offset, null, values.get(offset).getBytes(UTF_8)))
                .toList();
        Polls.ofThisThread()
                .poll(
                        timeout -> new ConsumerRecords<>(
                                Map.of(new TopicPartition(TOPICS.requests(), 0), records), Map.of()),
                        Duration.ZERO);
    }

    private static List<String> machinesAndRepeats(TopologyTestDriver driver) {
        List<String> seen = new ArrayList<>();
        for (String json : read(driver, TOPICS.results())) {
            Result result = Json.read(json.getBytes(UTF_8), Result.class);
            if (result instanceof Result.MachineChanged changed) {
                seen.add(changed.machine().id() + " for " + changed.machine().request());
            } else if (result instanceof Result.Resubmitted verdict) {
                seen.add("a repeat of " + verdict.id());
            }
        }
        return seen;
    }

    private static List<String> read(TopologyTestDriver driver, String topic) {
        return driver.createOutputTopic(topic, new StringDeserializer(), new StringDeserializer())
                .readValuesToList();
    }

    private static String oneMachine(String id) {
        return "{\"id\":\"" + id + "\",\"model\":\"m\",\"op\":\"add-machines\",\"machines\":[{}]}";
    }
}
