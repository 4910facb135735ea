package dev.berth.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.cli.testing.Launcher;
import dev.berth.cli.testing.Shell;
import dev.berth.cli.testing.TestFleet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    @Test
    void aGatewaysCertificateIsTrustedOnlyWhenNamedOrOnItsOwnDataFolder(@TempDir Path folder) throws Exception {
        selfSign(folder);
        Path certificate = folder.resolve("cert.pem");
        try (TestFleet fleet =
                TestFleet.start("tls: {cert: %s, key: %s}".formatted(certificate, folder.resolve("key.pem")))) {
            Shell byName = fleet.shell("sim")
                    .with("BERTH_URL", "https://localhost:" + fleet.url().getPort());

            assertThat(byName.berth("add-machine").exits(1).err()).contains("--ca-cert");
            byName.berth("add-machine --ca-cert", certificate).exits(0);
            assertThat(byName.with("BERTH_CA_CERT", certificate).machines()).hasSize(1);
            byName.berth("status --timeout 1s --url " + fleet.url() + " --ca-cert", certificate)
                    .exits(1);
            assertThat(byName.berth("status --ca-cert", folder.resolve("key.pem"))
                            .exits(2)
                            .err())
                    .contains("not a PEM certificate");
            Shell.in(folder).berth("status --data-dir", fleet.dataFolder()).exits(0);
        }
    }

    /** Writes cert.pem and key.pem, for the name localhost and no address. */
    private static void selfSign(Path folder) throws Exception {
        Path store = folder.resolve("store.p12");
        try (Launcher launcher = new Launcher()) {
            launcher.program(
                            Path.of(System.getProperty("java.home"), "bin/keytool"),
                            "-genkeypair -alias gateway -keyalg RSA -dname CN=localhost -ext san=dns:localhost -storepass secret -keystore",
                            store)
                    .end()
                    .exits(0);
        }
        KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        Files.writeString(
                folder.resolve("cert.pem"),
                pem("CERTIFICATE", keys.getCertificate("gateway").getEncoded()));
        Files.writeString(
                folder.resolve("key.pem"),
                pem(
                        "PRIVATE KEY",
                        keys.getKey("gateway", "secret".toCharArray()).getEncoded()));
    }

    private static String pem(String kind, byte[] der) {
        return "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + kind
                + "-----\n";
    }
}
