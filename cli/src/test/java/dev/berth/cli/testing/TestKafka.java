package dev.berth.cli.testing;

import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.cli.config.TopicSettings;
import dev.berth.cli.fleet.TopicSetup;
import dev.berth.cli.folder.DataFolder;
import dev.berth.schemas.topic.Topics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One real embedded broker for all the tests in a JVM. Tests keep apart by their topic prefix. */
public final class TestKafka {
    private static final AtomicInteger FLEETS = new AtomicInteger();
    private static final Path FOLDER = scratchFolder("kafka");
    private static final EmbeddedBroker BROKER = EmbeddedBroker.start(new DataFolder(FOLDER).hold("test"), 0);

    private TestKafka() {}

    public static Map<String, String> properties() {
        return BROKER.clientProperties();
    }

    /** The client settings as a file, as {@code berth broker} writes them. */
    public static Path propertiesFile() {
        return FOLDER.resolve(EmbeddedBroker.CLIENT_FILE);
    }

    public static String newPrefix() {
        return "test" + FLEETS.incrementAndGet();
    }

    /** Creates a fleet's topics under a prefix that no other test has. */
    public static Topics newTopics(int partitions, String... providers) {
        TopicSettings settings = new TopicSettings(newPrefix(), partitions, null);
        TopicSetup.prepare(properties(), settings, List.of(providers));
        return settings.names();
    }

    /** A new folder under the build's own, for what outlives one test. */
    public static Path scratchFolder(String name) {
        try {
            return Files.createTempDirectory(
                    Files.createDirectories(Path.of("target", "scratch").toAbsolutePath()), name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
