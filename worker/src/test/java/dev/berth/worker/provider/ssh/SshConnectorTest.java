package dev.berth.worker.provider.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.error.Refusal;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SshConnectorTest {
    @TempDir
    Path scratch;

    private Path key;
    private Path knownHosts;
    private String listing;

    @BeforeEach
    void copyTheClientsFiles() throws IOException {
        key = Files.copy(BackEnds.sshFolder().resolve("client_key"), scratch.resolve("key"));
        knownHosts = Files.copy(BackEnds.sshFolder().resolve("known_hosts"), scratch.resolve("known_hosts"));
        listing = Files.readString(knownHosts).strip();
    }

    @ParameterizedTest
    @ValueSource(strings = {"it's \"quoted\"", "$(echo ran) `echo ran` $HOME", "'; echo ran; '", "a\\b * é"})
    void anArgumentReachesTheScriptAsText(String text) throws IOException {
        assertThat(echo(text)).isEqualTo(text);
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameResult() throws IOException {
        Files.writeString(key, "\uFEFF" + Files.readString(key).replace("\n", "\r\n") + "\r\n");
        for (String saved : List.of(
                "\uFEFF" + listing + "\r\n",
                "# lab hosts\n\nnot a key\nother ssh-unheard-of AAAA\n  " + listing.replace(' ', '\t') + "  ")) {
            Files.writeString(knownHosts, saved);
            assertThat(echo("in")).isEqualTo("in");
        }
    }

    @Test
    void aHashedEntryIsFound() throws IOException {
        keygen("-H", "-f", knownHosts.toString());

        assertThat(Files.readString(knownHosts)).startsWith("|1|");
        assertThat(echo("in")).isEqualTo("in");
    }

    @Test
    void aChangedHostKeyIsRefusedWithTheFingerprintOnOffer() throws IOException {
        Files.writeString(
                knownHosts,
                listing.substring(0, listing.indexOf(' ') + 1)
                        + Files.readString(BackEnds.sshFolder().resolve("client_key.pub")));

        assertThatThrownBy(() -> echo("in"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("has changed")
                .hasMessageEndingWith(fingerprint("host_key.pub"));
    }

    @Test
    void anUnknownHostKeyIsRefusedAndNotRemembered() throws IOException {
        Files.delete(knownHosts);

        assertThatThrownBy(() -> echo("in"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("is unknown")
                .hasMessageEndingWith(fingerprint("unlisted_key.pub"));
        assertThat(knownHosts).doesNotExist();
    }

    @Test
    void aRevokedHostKeyIsRefusedEvenIfItIsListed() throws IOException {
        Files.writeString(knownHosts, listing + "\n@revoked " + listing);

        assertThatThrownBy(() -> echo("in")).isInstanceOf(Refusal.class).hasMessageContaining("is revoked");
    }

    @Test
    void aKeyThatCannotBeUsedIsRefusedByName() throws IOException {
        Files.delete(key);
        assertThatThrownBy(() -> echo("in")).hasMessage("cannot use " + key + ": it does not exist");

        keygen("-t", "rsa", "-b", "2048", "-N", "", "-f", key.toString());
        assertThatThrownBy(() -> echo("in"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("does not let root log in");

        keygen("-p", "-P", "", "-N", "secret", "-f", key.toString());
        assertThatThrownBy(() -> echo("in")).isInstanceOf(Refusal.class).hasMessageContaining("passphrase");
    }

    private String echo(String text) throws IOException {
        try (SshConnector connector = new SshConnector(BackEnds.sshSettings(key, knownHosts))) {
            return connector.shell(BackEnds.sshHost()).ask("echo 'a login banner'; printf 'berth: %s\\n' \"$1\"", text);
        }
    }

    private static String fingerprint(String file) {
        return keygen("-lf", BackEnds.sshFolder().resolve(file).toString()).replaceAll(".*(SHA256:\\S+).*", "$1");
    }

    private static String keygen(String... arguments) {
        return BackEnds.run(Map.of(), "ssh-keygen", arguments);
    }
}
