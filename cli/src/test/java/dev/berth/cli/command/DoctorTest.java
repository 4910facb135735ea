package dev.berth.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import dev.berth.cli.testing.Printed;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import dev.berth.cli.testing.TestKafka;
import dev.berth.schemas.topic.Topics;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    @TempDir
    Path home;

    @Test
    void withNothingSetUpItFindsNothingWrongAndCreatesNothing() {
        assertThat(Shell.in(home).berth("doctor").exits(0).out()).contains("provider sim: simulated", "0 problems");
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void everyProblemIsReportedInOneRunWithItsFix() throws IOException {
        Printed printed = doctor("""
                providers:
                  toy: {type: sim}
                  lab: {type: lxd, endpoint: "unix://%s/none.socket"}
                policies: [{name: small, rule: "machine.size < 3"}]
                tls: {cert: gone.crt, key: gone.key}
                """.formatted(home));

        assertThat(printed.exits(1).out())
                .containsPattern("fail  configuration: .*gone.crt: no such file\n +fix: ")
                .containsPattern("fail  configuration: .*berth.yaml:4:.*small")
                .containsPattern("fail  provider lab: .*none.socket.*\n +fix: .*docs/providers/lxd.md")
                .contains("ok    provider toy", "3 problems");
    }

    @Test
    void aRealEngineAnswers() {
        Shell shell = Shell.in(home).with("DOCKER_HOST", BackEnds.dockerHost());

        assertThat(shell.berth("doctor --provider docker").exits(0).out())
                .contains("ok    provider docker: docker answers");
    }

    @Test
    void aRoleIsCheckedWithoutTheOthersSecretsAndNoTopicIsCreated() throws IOException {
        String config = onKafka(TestKafka.newPrefix()) + "tokens: {ci: {secret: '${ON_GATEWAYS}', role: read}}";

        assertThat(doctor(config).exits(1).out()).contains("ON_GATEWAYS is not set", "ok    kafka", "1 problem,");
        assertThat(doctor(config, "--role", "worker").exits(0).out())
                .containsPattern("warn  topics: not yet created: test\\d+.requests")
                .contains("no worker is deciding", "berth worker --providers toy");
    }

    @Test
    void aRunningFleetHasItsTopicsAndMembers() throws IOException {
        String config = "kafka-properties: " + TestFleet.shared().dataFolder().resolve("kafka.properties")
                + "\nproviders: {sim: {type: sim}}";

        assertThat(doctor(config).exits(0).out())
                .contains(
                        "all 7 exist",
                        "group berth.decider: 1 member",
                        "group berth.actions.sim: 1 member",
                        "7 have one replica");
    }

    @Test
    void aTopicSettingThatWouldHurtLaterComesWithTheCommandThatMendsIt() throws Exception {
        Topics topics = TestKafka.newTopics(1, "toy");
        try (Admin admin = Admin.create(new HashMap<String, Object>(TestKafka.properties()))) {
            admin.incrementalAlterConfigs(Map.of(
                            new ConfigResource(ConfigResource.Type.TOPIC, topics.requests()),
                            List.of(
                                    set("retention.ms", "-1"),
                                    set("max.message.bytes", "1000"),
                                    set("unclean.leader.election.enable", "true"))))
                    .all()
                    .get();
        }

        await().untilAsserted(() -> assertThat(
                        doctor(onKafka(topics.prefix())).exits(1).out())
                .contains(
                        "--topic " + topics.requests() + " --add-config retention.ms=604800000",
                        "max.message.bytes=1048576",
                        "unclean.leader.election.enable=false",
                        "3 problems"));
    }

    @Test
    void aKafkaThatTurnsItAwayIsAProblemAndThePasswordIsNotShown() throws IOException {
        Printed printed = doctor(onKafka("any") + """
                kafka:
                  sasl.jaas.config: org.apache.kafka.common.security.plain.PlainLoginModule required username="berth" password="s3cr3t";
                """);

        assertThat(printed.exits(1).out())
                .containsPattern("fail  kafka: .*Authentication failed.*\n +fix: check bootstrap.servers")
                .doesNotContain("s3cr3t");
    }

    private static AlterConfigOp set(String key, String value) {
        return new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
    }

    private static String onKafka(String prefix) {
        return "kafka-properties: " + TestKafka.propertiesFile() + "\ntopics: {prefix: " + prefix
                + "}\nproviders: {toy: {type: sim}}\n";
    }

    private Printed doctor(String config, String... more) throws IOException {
        Path file = Files.writeString(home.resolve("berth.yaml"), config);
        return Shell.in(home)
                .with("BERTH_TOKEN", "t")
                .berth("doctor", Lists.asList("--config", file.toString(), more).toArray());
    }
}
