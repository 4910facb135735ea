package dev.berth.cli.command;

import dev.berth.cli.broker.EmbeddedBroker;
import dev.berth.cli.config.Choices;
import dev.berth.cli.config.Configuration;
import dev.berth.cli.config.ConfigurationFile;
import dev.berth.cli.config.FleetConfiguration;
import dev.berth.cli.fleet.EmbeddedFleet;
import dev.berth.cli.fleet.Models;
import dev.berth.cli.fleet.Natives;
import dev.berth.cli.fleet.Parts;
import dev.berth.cli.fleet.Roles;
import dev.berth.cli.fleet.TopicSetup;
import dev.berth.cli.folder.DataFolder;
import dev.berth.gateway.Gateway;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.ProbeServer;
import dev.berth.worker.Worker;
import dev.berth.worker.provider.ProviderSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that run servers. */
final class ServerCommands {
    private static final String KAFKA_PORT = "The broker's port, on loopback. Default: ${DEFAULT-VALUE}.";

    private ServerCommands() {}

    abstract static class HttpServer extends ServerCommand {
        @Option(
                names = "--port",
                paramLabel = "PORT",
                description = "The HTTP port; 0 takes any free one. Default: ${DEFAULT-VALUE}.")
        int port;

        @Option(
                names = "--host",
                paramLabel = "ADDRESS",
                description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
        String host = "127.0.0.1";

        HttpServer(int port) {
            this.port = port;
        }

        final Roles.Listen listen() {
            return new Roles.Listen(host, checked(port));
        }

        /** A role's files are only a cache. They go in a folder named for its port, so roles can share --data-dir. */
        final Roles.Ground ground(ConfigurationFile file, Parts parts) {
            Map<String, String> kafka = file.locating(Configuration::kafkaClient);
            DataFolder.Hold hold = hold(new DataFolder(folder().path().resolve(name() + "-" + port)), parts);
            Natives.load(hold);
            return new Roles.Ground(file, kafka, hold.folder().path(), false);
        }
    }

    @Command(
            name = "standalone",
            header = "Serve a whole fleet from one process: broker, worker and gateway.",
            description =
                    "Its admin token is BERTH_TOKEN, or else the one in the data folder's file \"token\". Commands on the same data folder find it by themselves.",
            footer = {"  berth standalone", "  berth standalone --config berth.yaml --host 0.0.0.0"})
    static final class RunStandalone extends HttpServer {
        @Option(names = "--kafka-port", paramLabel = "PORT", description = KAFKA_PORT)
        int kafkaPort = 8471;

        @Option(
                names = "--provider",
                paramLabel = "NAME",
                description = "docker or lxd for the local engine. It gets a model of its name.")
        @Nullable
        String provider;

        @Option(names = "--image", paramLabel = "IMAGE", description = "With --provider: the image for every base.")
        @Nullable
        String image;

        RunStandalone() {
            super(8470);
        }

        @Override
        String start(Parts parts) {
            DataFolder.Hold hold = hold(folder(), parts);
            FleetConfiguration fleet = FleetConfiguration.settle(
                    hold, new Choices(config, provider, image), berth().environment(), this::notice);
            Map<String, String> models = new LinkedHashMap<>(Map.of(Models.DEFAULT, fleet.firstProvider()));
            if (provider != null) {
                models.put(provider, provider);
            }
            Optional<String> token = berth().variable("BERTH_TOKEN");
            EmbeddedFleet.Plan plan =
                    new EmbeddedFleet.Plan(fleet, listen(), checked(kafkaPort), token.orElse(null), true, models);
            EmbeddedFleet started = EmbeddedFleet.start(hold, plan, parts, this::notice);
            return String.join(
                    "\n",
                    "berth standalone is ready at " + started.endpoint(),
                    "  providers  " + String.join(", ", fleet.providers().keySet()),
                    "  token      "
                            + (token.isPresent() ? "from BERTH_TOKEN" : "in " + hold.resolve(EmbeddedFleet.TOKEN_FILE)),
                    "  Kafka      " + kafka(started.broker(), hold));
        }
    }

    @Command(
            name = "gateway",
            header = "Serve the HTTP API of a fleet on your own Kafka.",
            description = "It needs a token: BERTH_TOKEN, or tokens in the configuration.",
            footer = "  berth gateway --config berth.yaml --host 0.0.0.0")
    static final class RunGateway extends HttpServer {
        RunGateway() {
            super(8470);
        }

        @Override
        String start(Parts parts) {
            ConfigurationFile file =
                    ConfigurationFile.read(config, ConfigurationFile.Role.GATEWAY, berth().environment());
            Roles.Ground ground = ground(file, parts);
            Roles roles = new Roles(ground, parts);
            roles.measureMemory();
            GatewaySettings settings = roles.gatewaySettings(
                    listen(), berth().variable("BERTH_TOKEN").orElse(null), true);
            TopicSetup.prepare(ground.kafka(), file.values().topics(), List.of());
            Gateway gateway = parts.add(roles.startGateway(settings, () -> true));
            return "berth gateway is listening on " + host + ":" + gateway.port();
        }
    }

    @Command(
            name = "worker",
            header = "Decide requests and call providers, for a fleet on your own Kafka.",
            description = "Its port serves probes and metrics.",
            footer = "  berth worker --config berth.yaml --providers lab")
    static final class RunWorker extends HttpServer {
        @Option(
                names = "--providers",
                split = ",",
                paramLabel = "NAME",
                description = "The providers that this worker calls. Default: all.")
        List<String> chosen = new ArrayList<>();

        RunWorker() {
            super(8472);
        }

        @Override
        String start(Parts parts) {
            ConfigurationFile file =
                    ConfigurationFile.read(config, ConfigurationFile.Role.WORKER, berth().environment());
            Map<String, ProviderSettings> providers = file.values().providers();
            Set<String> executors = Roles.executors(providers.keySet(), chosen);
            Roles.Ground ground = ground(file, parts);
            Roles roles = new Roles(ground, parts);
            roles.measureMemory();
            TopicSetup.prepare(ground.kafka(), file.values().topics(), providers.keySet());
            Worker worker = parts.add(roles.startWorker(providers, executors));
            ProbeServer probes = parts.add(roles.startProbes(listen(), worker::ready));
            return "berth worker for " + String.join(", ", executors) + " is listening on " + host + ":"
                    + probes.port();
        }
    }

    @Command(
            name = "broker",
            header = "Run the embedded Kafka broker alone.",
            description = "It writes its clients' settings to kafka.properties in the data folder.",
            footer = "  berth broker --data-dir /var/lib/berth")
    static final class RunBroker extends ServerCommand {
        @Option(names = "--kafka-port", paramLabel = "PORT", description = KAFKA_PORT)
        int kafkaPort = 8471;

        @Override
        String start(Parts parts) {
            DataFolder.Hold hold = hold(folder(), parts);
            return "berth broker is ready at " + kafka(parts.add(EmbeddedBroker.start(hold, checked(kafkaPort))), hold);
        }
    }

    private static String kafka(EmbeddedBroker broker, DataFolder.Hold hold) {
        return broker.address() + ", with the client settings in " + hold.resolve(EmbeddedBroker.CLIENT_FILE);
    }

    private static int checked(int port) {
        if (port < 0 || port > 65_535) {
            throw BerthCommand.badUsage("a port is a number from 0 to 65535, not " + port);
        }
        return port;
    }
}
