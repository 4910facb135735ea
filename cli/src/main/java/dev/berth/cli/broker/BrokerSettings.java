package dev.berth.cli.broker;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The broker's configuration: one node that is broker and controller, on loopback, behind a password. */
record BrokerSettings(Path logs, int port, int controllerPort, String password) {
    static final int NODE = 1;
    static final String CONTROLLER = "CONTROLLER";
    static final String HOST = "127.0.0.1";
    private static final String USER = "berth";
    private static final int MIB = 1024 * 1024;

    Map<String, String> client() {
        return Map.of(
                "bootstrap.servers",
                HOST + ":" + port,
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                login(""));
    }

    Map<String, Object> server() {
        Map<String, Object> settings = new HashMap<>();
        listeners(settings);
        durability(settings);
        latency(settings);
        footprint(settings);
        return settings;
    }

    private void listeners(Map<String, Object> settings) {
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", NODE);
        settings.put("controller.quorum.voters", NODE + "@" + HOST + ":" + controllerPort);
        settings.put(
                "listeners", "CLIENT://" + HOST + ":" + port + "," + CONTROLLER + "://" + HOST + ":" + controllerPort);
        settings.put("listener.security.protocol.map", "CLIENT:SASL_PLAINTEXT," + CONTROLLER + ":SASL_PLAINTEXT");
        settings.put("inter.broker.listener.name", "CLIENT");
        settings.put("controller.listener.names", CONTROLLER);
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
        settings.put("sasl.mechanism.controller.protocol", "PLAIN");
        String accepting = login(" user_" + USER + "=\"" + password + "\"");
        settings.put("listener.name.client.plain.sasl.jaas.config", accepting);
        settings.put("listener.name.controller.plain.sasl.jaas.config", accepting);
        settings.put("auto.create.topics.enable", false);
    }

    private void durability(Map<String, Object> settings) {
        settings.put("log.dir", logs.toString());
        // There is no replica to fall back on, so a write is on disk before it is acknowledged.
        settings.put("log.flush.interval.messages", 1L);
        // A folder left alone for months must not read its topics from the start again.
        settings.put("offsets.retention.minutes", Integer.MAX_VALUE);
        settings.put("offsets.topic.replication.factor", (short) 1);
        settings.put("transaction.state.log.replication.factor", (short) 1);
        settings.put("transaction.state.log.min.isr", 1);
        // After a crash each partition's last segment is read through.
        settings.put("log.segment.bytes", 64 * MIB);
        settings.put("offsets.topic.segment.bytes", 4 * MIB);
        settings.put("transaction.state.log.segment.bytes", 4 * MIB);
        // Neither a pause nor a stop may leave the partitions without a leader: see KafkaNode.
        settings.put("broker.session.timeout.ms", Integer.MAX_VALUE);
        settings.put("controlled.shutdown.enable", false);
        settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", 1000);
    }

    private static void latency(Map<String, Object> settings) {
        settings.put("add.partitions.to.txn.retry.backoff.ms", 1);
        settings.put("group.coordinator.append.linger.ms", 0);
        settings.put("controller.quorum.append.linger.ms", 0);
        settings.put("group.initial.rebalance.delay.ms", 0);
        settings.put("group.streams.initial.rebalance.delay.ms", 0);
        settings.put("group.consumer.assignment.interval.ms", 0);
        settings.put("group.streams.assignment.interval.ms", 0);
        settings.put("group.min.session.timeout.ms", 1000);
        settings.put("socket.send.buffer.bytes", -1);
        settings.put("socket.receive.buffer.bytes", -1);
    }

    private static void footprint(Map<String, Object> settings) {
        settings.put("offsets.topic.num.partitions", 1);
        settings.put("transaction.state.log.num.partitions", 1);
        settings.put("num.network.threads", 1);
        settings.put("num.io.threads", 4);
        settings.put("background.threads", 2);
        settings.put("group.coordinator.threads", 1);
        settings.put("log.cleaner.dedupe.buffer.size", 16L * MIB);
        settings.put("log.index.size.max.bytes", MIB);
        settings.put("metric.reporters", "");
        // Otherwise an idle controller writes and flushes an empty record twice a second.
        settings.put("metadata.max.idle.interval.ms", 0);
    }

    private String login(String more) {
        return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"" + USER + "\" password=\""
                + password + "\"" + more + ";";
    }

    @Override
    public String toString() {
        return "broker on port " + port;
    }
}
