package dev.berth.cli.doctor;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.berth.cli.config.Choices;
import dev.berth.cli.config.Configuration;
import dev.berth.cli.config.ConfigurationFile;
import dev.berth.cli.config.ConfigurationFile.Role;
import dev.berth.cli.config.FleetConfiguration;
import dev.berth.cli.fleet.Parts;
import dev.berth.cli.fleet.Roles;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.input.InputFile;
import dev.berth.gateway.GatewaySettings;
import dev.berth.gateway.TlsSettings;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.decider.policy.Policies;
import dev.berth.worker.provider.ProviderSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Goes through what a server does at its start, short of changing anything.
 *
 * @param chosen the providers to call; all of them if empty
 */
public record Doctor(Findings findings, Map<String, String> environment, DataFolder folder, List<String> chosen) {
    public static final String CONFIGURATION = "configuration";
    private static final String FOLDER = "data folder";
    private static final long LITTLE_SPACE_MIB = 1024;

    /** For {@code standalone}, and commands with no server. */
    public void checkEmbedded(@Nullable Path config) {
        checkFolder();
        Choices choices = new Choices(config, chosen.size() == 1 ? chosen.get(0) : null, null);
        FleetConfiguration fleet =
                FleetConfiguration.preview(folder, choices, environment, note -> findings.ok(FOLDER, note));
        findings.attempt(
                CONFIGURATION, () -> checkGateway(fleet.file(), adminToken().orElse("generated")));
        findings.attempt(CONFIGURATION, () -> checkWorker(fleet.file(), fleet.providers()));
        findings.ok(KafkaChecks.KAFKA, "the embedded broker is used, which sets up its own topics");
    }

    /** For gateways and workers on the Kafka that the file names. */
    public void checkRoles(@Nullable Path config, List<Role> roles) {
        checkFolder();
        Optional<ConfigurationFile> gateway = read(config, Role.GATEWAY, roles);
        gateway.ifPresent(file -> findings.attempt(
                CONFIGURATION, () -> checkGateway(file, adminToken().orElse(null))));
        Optional<ConfigurationFile> worker = read(config, Role.WORKER, roles);
        worker.ifPresent(file -> findings.attempt(
                CONFIGURATION, () -> checkWorker(file, file.values().providers())));
        // Only a worker's reading has the providers, and so their topics.
        worker.or(() -> gateway)
                .ifPresent(file -> new KafkaChecks(
                                findings,
                                file.values().topics(),
                                file.values().providers().keySet())
                        .run(file.locating(Configuration::kafkaClient)));
    }

    private Optional<ConfigurationFile> read(@Nullable Path config, Role role, List<Role> wanted) {
        return wanted.contains(role)
                ? findings.obtain(CONFIGURATION, () -> ConfigurationFile.read(config, role, environment))
                : Optional.empty();
    }

    private void checkGateway(ConfigurationFile file, @Nullable String adminToken) {
        GatewaySettings settings = new Roles(new Roles.Ground(file, Map.of(), folder.path(), false), new Parts())
                .gatewaySettings(new Roles.Listen("127.0.0.1", 0), adminToken, true);
        TlsSettings tls = settings.tls();
        if (tls != null) {
            List.of(tls.cert(), tls.key()).forEach(InputFile::read);
        }
        findings.ok(
                CONFIGURATION,
                "the gateway has " + Spelling.count(settings.tokens().size(), "token") + ", "
                        + Spelling.count(settings.triggers().size(), "trigger") + " and "
                        + Spelling.count(settings.webhooks().size(), "webhook") + ", and serves "
                        + (tls == null ? "HTTP" : "HTTPS"));
    }

    private void checkWorker(ConfigurationFile file, Map<String, ProviderSettings> providers) {
        Set<String> called = Roles.executors(providers.keySet(), chosen);
        Configuration values = file.values();
        findings.attempt(CONFIGURATION, () -> {
            file.locating(config -> Policies.compile(config.policies()));
            if (values.ssh() != null) {
                InputFile.read(values.ssh().key());
            }
            findings.ok(
                    CONFIGURATION,
                    "the worker has " + Spelling.count(providers.size(), "provider")
                            + (values.policies().isEmpty() ? "" : ", and its policies compile"));
        });
        called.forEach(name -> new ProviderCheck(findings, name, requireNonNull(providers.get(name))).run());
    }

    private void checkFolder() {
        Path nearest = folder.path();
        while (!Files.exists(nearest)) {
            nearest = requireNonNull(nearest.getParent());
        }
        long freeMib = nearest.toFile().getUsableSpace() >> 20;
        if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
            findings.fail(
                    FOLDER,
                    nearest + " is not a folder that this user can write in",
                    "run as its owner, or give another --data-dir");
        } else if (freeMib < LITTLE_SPACE_MIB) {
            findings.warn(
                    FOLDER,
                    folder.path() + " has only " + freeMib + " MiB free",
                    "make room, or give another --data-dir");
        } else {
            findings.ok(FOLDER, folder.path() + ", with " + (freeMib >> 10) + " GiB free");
        }
    }

    private Optional<String> adminToken() {
        return Optional.ofNullable(Strings.emptyToNull(environment.get("BERTH_TOKEN")));
    }
}
