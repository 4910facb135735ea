package dev.berth.cli.testing;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.config.Choices;
import dev.berth.cli.config.FleetConfiguration;
import dev.berth.cli.fleet.EmbeddedFleet;
import dev.berth.cli.fleet.Models;
import dev.berth.cli.fleet.Parts;
import dev.berth.cli.fleet.Roles;
import dev.berth.cli.folder.DataFolder;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A standalone in this JVM: the real broker, worker and gateway on free ports. Tests keep apart by their models. */
public final class TestFleet implements AutoCloseable {
    private static final AtomicInteger MODELS = new AtomicInteger();
    private static final String SHARED_CONFIGURATION = """
            providers:
              sim: {type: sim}
              slow: {type: sim, latency: 1500ms}
              stuck: {type: sim, latency: 1h}
              broken: {type: sim, fail-rate: 1}
            """;
    private static TestFleet shared;

    private final Parts parts = new Parts();
    private final Path home = TestKafka.scratchFolder("fleet");
    private final EmbeddedFleet fleet;

    private TestFleet(String configuration) {
        DataFolder.Hold hold = parts.add(new DataFolder(home.resolve("berth")).hold("test"));
        hold.write("berth.yaml", configuration);
        FleetConfiguration config = FleetConfiguration.settle(
                hold, new Choices(hold.resolve("berth.yaml"), null, null), System.getenv(), note -> {});
        EmbeddedFleet.Plan plan = new EmbeddedFleet.Plan(
                config,
                new Roles.Listen("127.0.0.1", 0),
                0,
                null,
                true,
                Map.of(Models.DEFAULT, config.firstProvider()));
        fleet = EmbeddedFleet.start(hold, plan, parts, note -> {});
    }

    /** A fleet of the caller's own, from a configuration file's text. The caller closes it. */
    public static TestFleet start(String configuration) {
        return new TestFleet(configuration);
    }

    /** One for all the tests in a JVM, with the sim providers {@code sim}, {@code slow}, {@code stuck} and {@code broken}. */
    public static synchronized TestFleet shared() {
        if (shared == null) {
            shared = new TestFleet(SHARED_CONFIGURATION);
        }
        return shared;
    }

    public URI url() {
        return fleet.endpoint().url();
    }

    /** The admin token. */
    public String token() {
        return fleet.endpoint().token();
    }

    public BerthClient client() {
        return new BerthClient(fleet.endpoint());
    }

    /** Client properties for its broker. */
    public Map<String, String> kafka() {
        return fleet.broker().clientProperties();
    }

    public Path dataFolder() {
        return home.resolve("berth");
    }

    /** Adds a model that no other test has, and returns its name. */
    public String newModel(String provider) {
        String model = "model-" + MODELS.incrementAndGet();
        Models.require(client(), model, provider);
        return model;
    }

    /** Commands that reach this fleet by its URL, and act on a new model. */
    public Shell shell(String provider) {
        return Shell.in(home.resolve("elsewhere"))
                .with("BERTH_URL", url())
                .with("BERTH_TOKEN", token())
                .with("BERTH_MODEL", newModel(provider));
    }

    @Override
    public void close() {
        parts.close();
    }
}
