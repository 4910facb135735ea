package dev.berth.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Printed;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            statsu                          | berth status
            add-machine --constrains mem=1G | --constraints
            add-machine -n 0                | count must be at least 1
            add-machine -n 100001           | limited to 100000 items
            add-machine --ttl soon          | invalid duration "soon"
            add-machine -m Prod             | invalid model name "Prod"
            add-machine --user-data no.yaml | cannot read no.yaml: no such file
            add-machine --user-data ./boot  | cannot read ./boot: no such file
            add-machine --user-data /       | cannot read /
            add-machine --no-wait           | --no-wait needs a server
            add-unit web --ttl 1h           | a lease (ttl) needs a server
            renew nightly --ttl 1h          | a lease (ttl) needs a server
            remove-machine                  | give either machines, or a selector
            destroy-model                   | name the model
            scale web many                  | written like 10, +2 or -2
            block everything                | destroy-model
            status --format xml             | json
            status --url localhost:8470     | is written like http://127.0.0.1:8470
            run missing.yaml                | cannot read missing.yaml: no such file
            run .                           | cannot read .
            worker                          | a worker needs a provider
            gateway                         | no Kafka is configured
            broker --kafka-port 70000       | a port is a number
            """)
    void badUsageExitsWith2AndStartsNothing(String command, String message) {
        Printed printed = Shell.in(home).with("BERTH_TOKEN", "t").berth(command).exits(2);
        assertThat(printed.err()).contains(message);
        assertThat(printed.out()).isEmpty();
        assertThat(home.resolve("berth/kafka")).doesNotExist();
    }

    @Test
    void aFolderThatUsersShareIsRefusedAsTheDataFolderAndStaysOpenToThem() throws IOException {
        Path shared = Files.createDirectory(home.resolve("shared"));
        Files.setAttribute(shared, "unix:mode", Integer.parseInt("1777", 8));
        Files.createFile(shared.resolve("theirs"));

        assertThat(Shell.in(home).berth("status --data-dir", shared).exits(2).err())
                .contains("shared with other users");
        assertThat(Files.getPosixFilePermissions(shared)).contains(PosixFilePermission.OTHERS_WRITE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "two words", "\uFEFFsecret"})
    void aTokenFileThatHoldsNoTokenIsNamed(String text) throws IOException {
        Path token =
                Files.writeString(Files.createDirectory(home.resolve("berth")).resolve("token"), text);

        assertThat(Shell.in(home).berth("status").exits(2).err()).contains(token + " must hold one word");
    }

    @Test
    void anEmptyFileIsNotUserData() throws IOException {
        Path empty = Files.createFile(home.resolve("boot.sh"));

        assertThat(Shell.in(home)
                        .berth("add-machine --user-data", empty)
                        .exits(2)
                        .err())
                .contains(empty + " is empty");
    }

    @ParameterizedTest
    @ValueSource(strings = {"op: add-machines\nmachines: [{}]", "- {op: add-model}", "{\"op\": \"add-model\"}"})
    void requestsAreNotTakenForABundle(String requests) {
        assertThat(Shell.in(home)
                        .withInput(requests)
                        .berth("plan - --stack shop")
                        .exits(2)
                        .err())
                .contains("holds requests, not a bundle", "berth run");
    }

    @Test
    void aGatewayWithNoTokenRefusesToStart() throws IOException {
        Path config = Files.writeString(home.resolve("berth.yaml"), "kafka-properties: " + TestKafka.propertiesFile());
        assertThat(Shell.in(home)
                        .berth("gateway --port 0 --config", config)
                        .exits(2)
                        .err())
                .contains("a gateway needs at least one token");
    }

    @Test
    void everyCommandHasHelpWithAnExampleAndIsInTheManual() throws IOException {
        String manual = Files.readString(Launcher.CHECKOUT.resolve("docs/cli.md"));
        List<String> commands = Pattern.compile("(?m)^  ([a-z][a-z-]+)[ ,]")
                .matcher(Shell.in(home).berth("--help").exits(0).out())
                .results()
                .map(found -> found.group(1))
                .filter(command -> !command.equals("help"))
                .toList();
        assertThat(commands).contains("run", "add-machine", "broker").allSatisfy(command -> {
            assertThat(Shell.in(home).berth(command + " --help").exits(0).out()).contains("\n  berth " + command);
            assertThat(manual).contains("`berth " + command);
        });
    }

    @Test
    void aGatewayThatIsNotThereIsAFailureSinceNothingWasSent() {
        Printed printed = Shell.in(home)
                .with("BERTH_TOKEN", "t")
                .berth("add-machine --timeout 200ms --url http://127.0.0.1:" + Launcher.freePort());
        assertThat(printed.exits(1).err()).contains("no answer from http://127.0.0.1:");
    }
}
