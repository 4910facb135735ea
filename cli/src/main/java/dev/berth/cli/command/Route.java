package dev.berth.cli.command;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Endpoint;
import dev.berth.cli.client.UnreachableException;
import dev.berth.cli.fleet.EmbeddedFleet;
import dev.berth.cli.fleet.Endpoints;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.report.Exit;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Finds a gateway for a client command, and runs its job there. */
record Route(ClientCommand command, Job job) {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS_BEFORE_NOTICE = 20;

    Exit run() {
        Optional<String> url =
                Optional.ofNullable(command.url).or(() -> command.berth().variable("BERTH_URL"));
        return url.isPresent() ? runOnServer(remote(url.get())) : runOnFolder(command.folder());
    }

    private Exit runOnFolder(DataFolder folder) {
        for (int polls = 0; ; polls++) {
            Optional<DataFolder.Hold> hold = folder.tryHold(command.name());
            if (hold.isPresent()) {
                try (DataFolder.Hold held = hold.get()) {
                    refuseIfItNeedsAServer();
                    return new OwnFleet(command, job).run(held);
                }
            }
            Optional<Exit> exit = folder.address().flatMap(address -> runOnHolder(folder, address));
            if (exit.isPresent()) {
                return exit.get();
            }
            if (folder.holder().startsWith("berth broker ")) {
                throw folder.inUse();
            }
            if (polls == POLLS_BEFORE_NOTICE) {
                command.berth().notice("waiting for " + folder.holder() + ", which holds the data folder");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    /** Empty if the holder is another command whose fleet will not do, or stopped before this job was done. */
    private Optional<Exit> runOnHolder(DataFolder folder, DataFolder.Address address) {
        if (address.lasting()) {
            return Optional.of(runOnServer(Endpoints.local(address, token(folder.read(EmbeddedFleet.TOKEN_FILE)))));
        }
        refuseIfItNeedsAServer();
        if (command.config != null || command.provider != null) {
            return Optional.empty();
        }
        try {
            Endpoint endpoint = Endpoints.local(
                    address, folder.read(EmbeddedFleet.TOKEN_FILE).orElseThrow());
            return Optional.of(job.run(new BerthClient(endpoint), command.deadline()));
        } catch (UnreachableException stopped) {
            return Optional.empty();
        }
    }

    private Exit runOnServer(Endpoint endpoint) {
        if (command.config != null || command.engineImage() != null) {
            command.berth()
                    .notice("the server at " + endpoint
                            + " has its own configuration; --config and --image are not used");
        }
        BerthClient client = new BerthClient(endpoint);
        command.requireProvidersModel(client);
        try (SignalHook hook = new SignalHook(() -> command.notYetKnown(job))) {
            return job.run(client, command.deadline());
        }
    }

    private Endpoint remote(String url) {
        DataFolder folder = command.folder();
        // The folder's token goes only to the gateway that the folder names.
        Optional<String> own = command.berth().variable("BERTH_TOKEN").isPresent()
                ? Optional.empty()
                : folder.address()
                        .filter(address -> address.url()
                                .equals(url.replaceFirst("/$", "").replace("//localhost:", "//127.0.0.1:")))
                        .flatMap(address -> folder.read(EmbeddedFleet.TOKEN_FILE));
        Endpoint endpoint;
        try {
            endpoint = Endpoint.of(new URI(url), token(own));
        } catch (URISyntaxException e) {
            throw BerthCommand.badUsage("invalid URL: " + e.getMessage());
        }
        return Optional.ofNullable(command.caCert)
                .or(() -> command.berth().variable("BERTH_CA_CERT").map(Path::of))
                .map(certificates -> Endpoints.trusting(endpoint, certificates))
                .orElse(endpoint);
    }

    private String token(Optional<String> fromFolder) {
        return command.berth()
                .variable("BERTH_TOKEN")
                .or(() -> fromFolder)
                .orElseThrow(() -> Fault.of(ErrorCode.UNAUTHORIZED, "the gateway needs a token")
                        .withHint(
                                "set BERTH_TOKEN; a standalone that was started without it keeps one in its data folder's file \"token\"")
                        .refusal());
    }

    private void refuseIfItNeedsAServer() {
        job.needsServer().ifPresent(what -> {
            throw Fault.of(
                            ErrorCode.INVALID_REQUEST,
                            what + " needs a server, since nothing would stay running to honour it")
                    .withHint("start one with: berth standalone")
                    .refusal();
        });
    }
}
