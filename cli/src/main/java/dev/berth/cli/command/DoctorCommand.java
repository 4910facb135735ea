package dev.berth.cli.command;

import dev.berth.cli.Logging;
import dev.berth.cli.config.ConfigurationFile;
import dev.berth.cli.config.ConfigurationFile.Role;
import dev.berth.cli.doctor.Doctor;
import dev.berth.cli.doctor.Findings;
import dev.berth.cli.report.Exit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        header = "Check the configuration, Kafka, its topics and each provider, and say how to fix what is wrong.",
        description = "It changes nothing. Run it where the server runs, as its user and with its environment.",
        footer = {"  berth doctor --provider docker", "  berth doctor --config berth.yaml --role worker"})
final class DoctorCommand extends BerthCommand {
    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "gateway or worker: check only what that role needs, and so without the other's secrets.")
    @Nullable
    String role;

    @Option(
            names = {"--providers", "--provider"},
            split = ",",
            paramLabel = "NAME",
            description =
                    "The providers to call; docker or lxd for the local engine. Default: all that are configured.")
    List<String> providers = new ArrayList<>();

    @Override
    Exit run() {
        List<Role> roles = roles();
        Logging.quiet();
        Findings findings = new Findings(console());
        Doctor doctor = new Doctor(findings, berth().environment(), folder(), providers);
        findings.attempt(Doctor.CONFIGURATION, () -> {
            if (role != null || (config != null && ConfigurationFile.namesKafka(config))) {
                doctor.checkRoles(config, roles);
            } else {
                doctor.checkEmbedded(config);
            }
        });
        return findings.conclude();
    }

    private List<Role> roles() {
        if (role == null) {
            return List.of(Role.GATEWAY, Role.WORKER);
        }
        return switch (role) {
            case "gateway" -> List.of(Role.GATEWAY);
            case "worker" -> List.of(Role.WORKER);
            default -> throw badUsage("--role is gateway or worker, not " + role);
        };
    }
}
