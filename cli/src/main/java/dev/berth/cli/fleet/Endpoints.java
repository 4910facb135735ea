package dev.berth.cli.fleet;

import dev.berth.cli.client.Endpoint;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.folder.FileFaults;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/** Endpoints from what a data folder or a command line says. */
public final class Endpoints {
    private Endpoints() {}

    /** The gateway of the process that holds a data folder. One that serves a single command is not waited for. */
    public static Endpoint local(DataFolder.Address address, String token) {
        Endpoint endpoint = Endpoint.of(URI.create(address.url()), token);
        if (address.certificate() != null) {
            endpoint = trusting(endpoint, Path.of(address.certificate())).anyHostName();
        }
        return address.lasting() ? endpoint : endpoint.withPatience(Duration.ofSeconds(1));
    }

    public static Endpoint trusting(Endpoint endpoint, Path certificates) {
        try {
            return endpoint.trusting(certificates);
        } catch (IOException e) {
            throw FileFaults.unreadable(certificates, e);
        }
    }
}
