package dev.berth.gateway;

import java.nio.file.Path;

/** The PEM files that the gateway serves HTTPS with: its certificate chain and private key. */
public record TlsSettings(Path cert, Path key) {
    public TlsSettings {
        Settings.present("cert", cert);
        Settings.present("key", key);
    }
}
