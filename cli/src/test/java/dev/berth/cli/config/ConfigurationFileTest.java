package dev.berth.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.cli.config.ConfigurationFile.Role;
import dev.berth.cli.testing.Launcher;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.worker.provider.lxd.LxdSettings;
import dev.berth.worker.provider.sim.SimSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationFileTest {
    private static final Map<String, String> ENVIRONMENT =
            Map.of("SECRET", "s3cr3t$1", "HOME", "/home/pat", "CALLS", "7");

    @TempDir
    Path folder;

    @Test
    void everySectionBindsInTheFilesOrder() throws IOException {
        Configuration config = read(Role.EMBEDDED, """
                topics: {prefix: lab, partitions: 6}
                providers:
                  zeta:
                    type: lxd
                    endpoint: https://lxd.example:8443
                    cert: keys/client.crt
                    key: ~/client.key
                    server-cert: /etc/server.crt
                    concurrency: ${CALLS}
                    images: {ubuntu@22.10: 22.10}
                  alpha: {type: sim, latency: 250ms, fail-rate: 0.5}
                tokens:
                  pipeline: {secret: "${SECRET}-$${SECRET}", models: [prod], role: write}
                triggers:
                  web-load: {model: prod, application: web, max: 20, cooldown-in: 5m}
                """);

        assertThat(config.providers())
                .containsOnlyKeys("zeta", "alpha")
                .extracting(each -> each.keySet().iterator().next())
                .isEqualTo("zeta");
        LxdSettings lxd = (LxdSettings) config.providers().get("zeta");
        assertThat(List.of(lxd.cert(), lxd.key(), lxd.serverCert()))
                .containsExactly(
                        folder.resolve("keys/client.crt"), Path.of("/home/pat/client.key"), Path.of("/etc/server.crt"));
        assertThat(lxd.concurrency()).isEqualTo(7);
        assertThat(lxd.images().find(Base.parse("kinetic"))).contains("22.10");
        assertThat(((SimSettings) config.providers().get("alpha")).failRate()).isEqualTo(0.5);
        assertThat(config.tokens().get("pipeline").secret()).isEqualTo("s3cr3t$1-${SECRET}");
        assertThat(config.triggers().get("web-load").cooldownIn()).isEqualTo(Duration.ofMinutes(5));
        assertThat(config.topics().names().requests()).isEqualTo("lab.requests");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ;provders: {}                                              | 2 | unknown key "provders" | did you mean "providers"?
            providers:;  toy:;    type: sim;    latncy: 1s             | 4 | unknown key "latncy"   | did you mean "latency"?
            providers:;  lab:;    type: lxd;    endpont: unix:///x     | 4 | unknown key "endpont"  | did you mean "endpoint"?
            tokens:;  ci:;    role: read;    secrt: s3cr3t             | 4 | unknown key "secrt"    | did you mean "secret"?
            providers:;  toy:;    latency: 1s;    type: smi            | 4 | unknown provider type "smi" | did you mean "sim"?
            providers:;  toy:;    latency: 1s                          | 2 | providers.toy needs a type |
            providers:;  toy:;    fail-rate: 2;    type: sim           | 3 | fail-rate must be from 0 to 1 |
            providers:;  toy:;    type: sim;    fail-rate: often       | 4 | providers.toy.fail-rate must be a number |
            providers:;  toy:;    type: sim;    latency: soon          | 4 | invalid duration "soon" |
            providers:;  toy:;    type: sim;    capacity: s3cr3t       | 4 | providers.toy.capacity must be a whole number |
            providers:;  toy: {type: sim};  toy: {type: sim}           | 3 | the key "toy" is given twice |
            providers:;  a/b: {type: sim}                              | 2 | a provider's name is |
            providers:;  toy:                                          | 2 | providers.toy must not hold null |
            tokens:;  ci:;    role: boss;    secret: s3cr3t            | 3 | tokens.ci.role must be one of read, write, admin |
            tokens:;  ci: s3cr3t                                       | 2 | tokens.ci must be an object |
            tokens:;  ci:;    role: read;    secret: !s3cr3t           | 4 | YAML tags are not read |
            tokens:;  ci:;    role: read;    secret: ${UNSET}          | 4 | the environment variable UNSET is not set |
            webhooks:;- {url: "https://a.example", secret: YQ==};- url: ftp://b;  secret: YQ== | 3 | url must be http |
            ;- providers                                               | 2 | a configuration is one YAML document |
            """)
    void aFaultGivesItsLineAndNoSecret(String lines, int line, String message, String hint) {
        assertThatThrownBy(() -> read(Role.EMBEDDED, lines.replace(';', '\n')))
                .isInstanceOfSatisfying(Refusal.class, refusal -> {
                    assertThat(refusal.fault().message()).startsWith(message);
                    assertThat(refusal.fault().at().line()).isEqualTo(line);
                    assertThat(refusal.fault().hint()).isEqualTo(hint);
                    assertThat(refusal.fault().toString()).doesNotContain("s3cr3t");
                });
    }

    @Test
    void aRoleNeedsNoneOfTheOtherRolesSecrets() throws IOException {
        String text = """
                providers: {toy: {type: sim}}
                tokens: {ci: {secret: "${ONLY_ON_GATEWAYS}", role: read}}
                """;
        assertThat(read(Role.WORKER, text).providers()).containsOnlyKeys("toy");
        assertThatThrownBy(() -> read(Role.GATEWAY, text)).hasMessageContaining("ONLY_ON_GATEWAYS");
    }

    @Test
    void kafkaSettingsOverrideAPropertiesFileAndAreNeverPrinted() throws IOException {
        Files.writeString(folder.resolve("client.properties"), "bootstrap.servers=a:1\r\nsasl.jaas.config=s3cr3t\r\n");
        Configuration config = read(
                Role.WORKER, "kafka-properties: client.properties\nkafka: {bootstrap.servers: 'b:2', linger.ms: 5}");
        assertThat(config.kafkaClient())
                .isEqualTo(Map.of("bootstrap.servers", "b:2", "linger.ms", "5", "sasl.jaas.config", "s3cr3t"));
        assertThat(config.toString()).doesNotContain("b:2");
    }

    @Test
    void aByteOrderMarkAndWindowsLineEndsChangeNothing() throws IOException {
        assertThat(read(Role.WORKER, "\uFEFFproviders:\r\n\r\n  # mine\r\n  toy:\r\n    type: sim\r\n")
                        .providers())
                .isEqualTo(Map.of("toy", SimSettings.DEFAULT));
    }

    @Test
    void anEmptyFileIsRefusedAndNotTakenForTheSimulatedDefault() {
        assertThatThrownBy(() -> read(Role.EMBEDDED, "# to do\n")).hasMessageEndingWith("holds no configuration");
    }

    @Test
    void theExampleConfigurationIsValid() {
        Path example = Launcher.CHECKOUT.resolve("examples/lxd-config.yaml");
        assertThat(ConfigurationFile.read(example, Role.EMBEDDED, Map.of())
                        .values()
                        .providers()
                        .get("lab"))
                .isInstanceOf(LxdSettings.class);
    }

    private Configuration read(Role role, String text) throws IOException {
        return ConfigurationFile.read(Files.writeString(folder.resolve("berth.yaml"), text), role, ENVIRONMENT)
                .values();
    }
}
