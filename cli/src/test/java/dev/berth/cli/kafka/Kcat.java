package dev.berth.cli.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.topic.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The real kcat, and so librdkafka, logged in with the settings in one file. */
record Kcat(Launcher launcher, Path settings) {
    /** A record as {@code kcat -J} prints it. The headers alternate between name and value. */
    record Message(int partition, long offset, String key, String payload, List<String> headers) {
        <T> T as(Class<T> type) {
            return Json.read(payload.getBytes(UTF_8), type);
        }
    }

    /** Sends each line as one record. */
    void sendLines(List<String> lines, String... options) throws IOException {
        Path file = Files.write(Files.createTempFile(launcher.home(), "lines", ""), lines);
        produce(Topics.DEFAULT.requests(), Stream.concat(Stream.of(options), Stream.of("-l", file)))
                .exits(0);
    }

    void send(String value, String... options) throws IOException {
        sendBytes(Topics.DEFAULT.requests(), value.getBytes(UTF_8), options).exits(0);
    }

    @CanIgnoreReturnValue
    Printed sendBytes(String topic, byte[] value, String... options) throws IOException {
        Path file = Files.write(Files.createTempFile(launcher.home(), "value", ""), value);
        return produce(topic, Stream.concat(Stream.of(options), Stream.of(file)));
    }

    /** Everything that has been committed to the topic. */
    List<Message> read(String topic) {
        return launcher
                .program("kcat", "-q -C -e -J -X fetch.wait.max.ms=10 -t " + topic + " -F", settings)
                .end()
                .exits(0)
                .lines()
                .stream()
                .map(line -> Json.read(line.getBytes(UTF_8), Message.class))
                .toList();
    }

    /** Waits until at least so many of the topic's records match. */
    List<Message> awaitRecords(String topic, Predicate<Message> wanted, int count) {
        return await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .until(() -> read(topic).stream().filter(wanted).toList(), found -> found.size() >= count);
    }

    private Printed produce(String topic, Stream<?> arguments) {
        return launcher.program(
                        "kcat",
                        "-P -t " + topic + " -F",
                        Stream.concat(Stream.of(settings), arguments).toArray())
                .end();
    }
}
