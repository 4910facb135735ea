package dev.berth.cli.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CaseFormat;
import dev.berth.cli.testing.Launcher;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A real broker behind TLS and SASL, where each role has the rights that the guide lists for it and no others. */
final class SecuredKafka implements AutoCloseable {
    private static final Pattern ACL_ROW =
            Pattern.compile("(?m)^\\| (\\w+) \\| (topic|group|transactional-id) \\| `([^`*]+)(\\*?)` \\| (.+) \\|$");
    private static final String LOGIN =
            "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\"%s;";

    private final String password = UUID.randomUUID().toString();
    private final int port = Launcher.freePort();
    private final Path folder;
    private final KafkaRaftServer server;

    SecuredKafka(Path folder) throws Exception {
        this.folder = folder;
        makeCertificate();
        Path file = Files.writeString(folder.resolve("server.properties"), serverProperties());
        StorageTool.execute(
                new String[] {"format", "-t", Uuid.randomUuid().toString(), "-c", file.toString()},
                new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        server = new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(file.toString()), false), Time.SYSTEM);
        server.startup();
        try (Admin admin = Admin.create(new HashMap<String, Object>(javaClient("admin")))) {
            admin.createAcls(documentedAcls()).all().get();
        }
    }

    Map<String, String> javaClient(String role) {
        return Map.of(
                "bootstrap.servers",
                "127.0.0.1:" + port,
                "security.protocol",
                "SASL_SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                folder.resolve("broker.pem").toString(),
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                LOGIN.formatted(role, password, ""));
    }

    /** A file of librdkafka's settings. */
    Path kcatClient(String role) throws IOException {
        return Files.writeString(
                folder.resolve(role + ".conf"), """
                bootstrap.servers=127.0.0.1:%d
                security.protocol=SASL_SSL
                ssl.ca.location=%s
                sasl.mechanism=PLAIN
                sasl.username=%s
                sasl.password=%s
                """.formatted(port, folder.resolve("broker.pem"), role, password));
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }

    private static List<AclBinding> documentedAcls() throws IOException {
        return ACL_ROW.matcher(Files.readString(Launcher.CHECKOUT.resolve("docs/kafka.md")))
                .results()
                .flatMap(row -> Stream.of(row.group(5).split(", ", -1))
                        .map(operation -> new AclBinding(
                                new ResourcePattern(
                                        ResourceType.fromString(row.group(2).replace('-', '_')),
                                        row.group(3),
                                        row.group(4).isEmpty() ? PatternType.LITERAL : PatternType.PREFIXED),
                                new AccessControlEntry(
                                        "User:" + row.group(1),
                                        "*",
                                        AclOperation.valueOf(
                                                CaseFormat.UPPER_CAMEL.to(CaseFormat.UPPER_UNDERSCORE, operation)),
                                        AclPermissionType.ALLOW))))
                .toList();
    }

    private void makeCertificate() {
        for (String command : List.of(
                "-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1",
                "-exportcert -rfc -file " + folder.resolve("broker.pem"))) {
            BackEnds.run(
                    Map.of(),
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    (command + " -keystore " + folder.resolve("broker.p12") + " -storepass " + password)
                            .split(" ", -1));
        }
    }

    private String serverProperties() {
        String users = Stream.of("admin", "gateway", "worker", "sender", "reader")
                .map(user -> " user_" + user + "=\"" + password + "\"")
                .collect(Collectors.joining());
        return """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%2$d
                listeners=SASL_SSL://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
                listener.security.protocol.map=SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
                controller.listener.names=CONTROLLER
                inter.broker.listener.name=SASL_SSL
                log.dir=%3$s/logs
                ssl.keystore.location=%3$s/broker.p12
                ssl.keystore.password=%4$s
                ssl.truststore.type=PEM
                ssl.truststore.location=%3$s/broker.pem
                sasl.enabled.mechanisms=PLAIN
                sasl.mechanism.inter.broker.protocol=PLAIN
                listener.name.sasl_ssl.plain.sasl.jaas.config=%5$s
                authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
                super.users=User:admin;User:ANONYMOUS
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                group.initial.rebalance.delay.ms=0
                """.formatted(port, Launcher.freePort(), folder, password, LOGIN.formatted("admin", password, users));
    }
}
