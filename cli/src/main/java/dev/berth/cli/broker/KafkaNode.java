package dev.berth.cli.broker;

import com.google.common.base.Stopwatch;
import com.google.common.base.Verify;
import com.google.common.util.concurrent.Uninterruptibles;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * Kafka's controller and broker, run so that the broker never sees its partitions lose their leader. If it did, it would
 * take them for deleted, and end a half-committed transaction without marking them, which blocks their readers for good
 * (KAFKA-20734). So the last process's registration is withdrawn before the broker starts, and its own never lapses.
 */
record KafkaNode(ControllerServer controller, BrokerServer broker) implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(2);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    static KafkaNode start(BrokerSettings settings) {
        KafkaConfig config = KafkaConfig.apply(settings.server(), false);
        var folders = KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(KafkaRaftServer.class), "");
        SharedServer shared = new SharedServer(
                config,
                folders._1(),
                Time.SYSTEM,
                Server.initializeMetrics(
                        config, Time.SYSTEM, folders._1().clusterId().orElseThrow()),
                CompletableFuture.completedFuture(Map.of(
                        BrokerSettings.NODE,
                        InetSocketAddress.createUnresolved(BrokerSettings.HOST, settings.controllerPort()))),
                List.of(),
                new StandardFaultHandlerFactory(),
                ServerSocketFactory.INSTANCE);
        KafkaNode node = new KafkaNode(
                new ControllerServer(shared, KafkaRaftServer.configSchema(), folders._2()), new BrokerServer(shared));
        node.controller.startup();
        node.withdrawLastRegistration();
        node.broker.startup();
        return node;
    }

    @Override
    public void close() {
        broker.shutdown();
        controller.shutdown();
    }

    private void withdrawLastRegistration() {
        await(controller.controller()::isActive);
        var context =
                new ControllerRequestContext(new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
        try {
            controller
                    .controller()
                    .unregisterBroker(context, BrokerSettings.NODE)
                    .join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
                throw e;
            }
        }
        // The broker will start from this same copy of the metadata, which is empty until it has caught up.
        await(() -> {
            MetadataImage metadata = controller.metadataCache().currentImage();
            return !metadata.isEmpty() && metadata.cluster().brokers().isEmpty();
        });
    }

    private static void await(BooleanSupplier condition) {
        Stopwatch clock = Stopwatch.createStarted();
        while (!condition.getAsBoolean()) {
            Verify.verify(clock.elapsed().compareTo(PATIENCE) < 0, "its controller does not answer");
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }
}
