package dev.berth.cli.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.folder.FileFaults;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.internals.Exit;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.EligibleLeaderReplicasVersion;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A running single-node Kafka whose topics live in a data folder. */
public final class EmbeddedBroker implements AutoCloseable {
    public static final String CLIENT_FILE = "kafka.properties";

    private final KafkaNode server;
    private final BrokerSettings settings;

    private EmbeddedBroker(KafkaNode server, BrokerSettings settings) {
        this.server = server;
        this.settings = settings;
    }

    /** Returns once the broker serves clients, and has written their settings. Port 0 takes any free one. */
    public static EmbeddedBroker start(DataFolder.Hold folder, int port) {
        BrokerSettings settings = withFreePorts(folder, port);
        Exit.Procedure halt = (status, message) -> halt(settings.logs(), message);
        Exit.setHaltProcedure(halt);
        Exit.setExitProcedure(halt);
        KafkaNode server;
        try {
            if (!Files.exists(settings.logs())) {
                format(settings.logs());
            }
            server = KafkaNode.start(settings);
        } catch (Exception e) {
            throw new Refusal(
                    ErrorCode.UNAVAILABLE,
                    "the embedded broker cannot start on " + settings.logs() + ": "
                            + FileFaults.fullDisk(folder.folder().path())
                                    .orElse(Throwables.getRootCause(e).toString()));
        }
        folder.write(
                CLIENT_FILE,
                new TreeMap<>(settings.client())
                        .entrySet().stream().map(Object::toString).collect(Collectors.joining("\n")));
        return new EmbeddedBroker(server, settings);
    }

    /** What a producer, consumer or admin client needs to reach this broker. */
    public Map<String, String> clientProperties() {
        return settings.client();
    }

    public String address() {
        return BrokerSettings.HOST + ":" + settings.port();
    }

    @Override
    public void close() {
        server.close();
    }

    /** Kafka ends the process when it cannot go on, most often for a failed write, and says little about it. */
    private static void halt(Path logs, @Nullable String message) {
        LoggerFactory.getLogger(EmbeddedBroker.class)
                .error(
                        "the embedded broker cannot go on: {}",
                        FileFaults.fullDisk(logs)
                                .orElseGet(() ->
                                        requireNonNullElse(message, "it could not use its files") + ", in " + logs));
        Runtime.getRuntime().halt(1);
    }

    private static BrokerSettings withFreePorts(DataFolder.Hold folder, int port) {
        try (ServerSocket clients = new ServerSocket();
                ServerSocket controller = new ServerSocket()) {
            clients.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            controller.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            return new BrokerSettings(
                    folder.resolve("kafka"),
                    clients.getLocalPort(),
                    controller.getLocalPort(),
                    folder.secret("kafka.password"));
        } catch (IOException e) {
            throw Fault.of(ErrorCode.UNAVAILABLE, "the broker cannot listen on port " + port + ": " + e.getMessage())
                    .withHint("choose another with --kafka-port")
                    .refusal();
        }
    }

    /** Formats a new folder and then moves it into place, so that a crash never leaves half of one. */
    private static void format(Path logs) throws Exception {
        Path draft = Files.createTempDirectory(logs.getParent(), "kafka.new");
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(BrokerSettings.NODE)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(draft.toString())
                .setMetadataLogDirectory(draft.toString())
                .setControllerListenerName(BrokerSettings.CONTROLLER)
                .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                // That feature distrusts a replica that crashed. This one flushes every write, and is the only one.
                .setFeatureLevel(EligibleLeaderReplicasVersion.FEATURE_NAME, (short) 0)
                .run();
        Files.move(draft, logs);
    }
}
