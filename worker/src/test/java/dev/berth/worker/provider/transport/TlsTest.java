package dev.berth.worker.provider.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.schemas.error.Refusal;
import dev.berth.worker.provider.BackEnds;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Docker's kind of trust, shown on LXD's HTTPS, whose certificate is its own authority and names 127.0.0.1. */
class TlsTest {
    @Test
    void aServerIsTrustedOnlyIfTheAuthorityVouchesForIt() throws IOException {
        assertThat(askWhoIAm("lxd/server.crt")).isEqualTo("trusted");
        assertThatThrownBy(() -> askWhoIAm("client.crt"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("does not match");
        assertThatThrownBy(() -> askWhoIAm("client.key"))
                .hasMessageEndingWith("client.key: it holds no PEM certificate");
    }

    private static String askWhoIAm(String authority) throws IOException {
        Path folder = BackEnds.lxdFolder();
        Tls tls = Tls.signedBy(folder.resolve(authority), folder.resolve("client.crt"), folder.resolve("client.key"));
        Endpoint server = Endpoint.parse(BackEnds.variable("BERTH_TEST_LXD_URL"), "https", 8443);
        try (HttpApi api = new HttpApi(() -> server.dial(tls))) {
            return api.call("GET", "/1.0", null, HttpApi.TIMEOUT)
                    .json()
                    .at("/metadata/auth")
                    .asText();
        }
    }
}
