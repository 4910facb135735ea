package dev.berth.ops.chaos;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.cli.client.Deadline;
import dev.berth.ops.bench.Workshop;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.server.common.MetadataVersion;

/** An Apache Kafka cluster on loopback. Each process is a broker and a controller, at Kafka's defaults but for its size. */
final class Brokers implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final String CONTROLLER = "CONTROLLER";

    private final String cluster = Uuid.randomUuid().toString();
    private final List<Node> nodes = new ArrayList<>();
    private final Admin admin;

    /** Returns once all of them serve. */
    Brokers(Workshop workshop, int count) throws IOException {
        List<Integer> controllers = Stream.generate(Ports::next).limit(count).toList();
        for (int id = 0; id < count; id++) {
            int port = Ports.next();
            Path folder = workshop.file("broker-" + (id + 1));
            Path settings = Files.writeString(
                    workshop.file("broker-" + (id + 1) + ".properties"), settings(id, folder, port, controllers));
            format(id, folder);
            ProcessBuilder command = Workshop.command(Path.of(System.getProperty("java.home"), "bin", "java"));
            command.command().addAll(LeanJvm.options());
            command.command()
                    .addAll(List.of(
                            "-cp",
                            Workshop.CHECKOUT.resolve("cli/target/berth.jar").toString(),
                            "kafka.Kafka",
                            settings.toString()));
            command.environment().put("BERTH_LOG", "warn");
            // A broker opens its port only once it has caught up with the cluster's metadata.
            nodes.add(new Node(
                    folder,
                    port,
                    command,
                    () -> Ports.isListening(port) ? Future.succeededFuture() : Future.failedFuture("closed")));
        }
        nodes.forEach(Node::awaitReady);
        admin = Admin.create(client());
        await(
                "all brokers to register",
                () -> admin.describeCluster().nodes().get().size() == count);
    }

    List<Node> nodes() {
        return nodes;
    }

    Map<String, Object> client() {
        return Map.of(
                "bootstrap.servers",
                nodes.stream().map(node -> "127.0.0.1:" + node.port()).collect(Collectors.joining(",")));
    }

    /**
     * Gives a stopped broker an empty disk. Its controller forgets its votes and its log with it, so this first waits
     * for the other two to drop the broker, which shows that they have a leader that holds all that was committed.
     */
    void replaceDisk(Node broker) {
        int id = nodes.indexOf(broker);
        await(
                broker + " to be dropped",
                () -> admin.describeCluster().nodes().get().stream().noneMatch(node -> node.id() == id));
        broker.wipe();
        format(id, broker.folder());
    }

    /** Waits until every replica is in step, so that another broker can be spared. */
    void awaitWhole() {
        await("all replicas to be in step", () -> {
            Set<String> topics = admin.listTopics(new ListTopicsOptions().listInternal(true))
                    .names()
                    .get();
            return admin.describeTopics(topics).allTopicNames().get().values().stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .allMatch(partition ->
                            partition.isr().size() == partition.replicas().size());
        });
    }

    boolean hasTransactionOlderThan(Duration age) throws ExecutionException, InterruptedException {
        var options = new ListTransactionsOptions()
                .filterStates(Set.of(TransactionState.ONGOING))
                .filterOnDuration(age.toMillis());
        return !admin.listTransactions(options).all().get().isEmpty();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        nodes.forEach(Node::close);
    }

    private static String settings(int id, Path folder, int port, List<Integer> controllers) {
        String voters = IntStream.range(0, controllers.size())
                .mapToObj(voter -> voter + "@127.0.0.1:" + controllers.get(voter))
                .collect(Collectors.joining(","));
        return """
                process.roles=broker,controller
                node.id=%1$d
                log.dirs=%2$s
                listeners=PLAINTEXT://127.0.0.1:%3$d,CONTROLLER://127.0.0.1:%4$d
                controller.listener.names=CONTROLLER
                controller.quorum.voters=%5$s
                offsets.topic.replication.factor=%6$d
                transaction.state.log.replication.factor=%6$d
                transaction.state.log.min.isr=%7$d
                offsets.topic.num.partitions=3
                transaction.state.log.num.partitions=3
                num.network.threads=1
                num.io.threads=4
                log.cleaner.dedupe.buffer.size=16777216
                """.formatted(
                id, folder, port, controllers.get(id), voters, controllers.size(), Math.max(1, controllers.size() - 1));
    }

    private void format(int id, Path folder) {
        try {
            new org.apache.kafka.metadata.storage.Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(id)
                    .setClusterId(cluster)
                    .addDirectory(folder.toString())
                    .setMetadataLogDirectory(folder.toString())
                    .setControllerListenerName(CONTROLLER)
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .run();
        } catch (Exception e) {
            throw new IllegalStateException("cannot format " + folder, e);
        }
    }

    private interface Question {
        boolean ask() throws ExecutionException, InterruptedException;
    }

    private static void await(String what, Question question) {
        Deadline deadline = Deadline.after(PATIENCE);
        while (!holds(question)) {
            verify(!deadline.passed(), "gave up waiting for %s", what);
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    private static boolean holds(Question question) {
        try {
            return question.ask();
        } catch (ExecutionException notNow) {
            return false;
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
