package dev.berth.cli.command;

import dev.berth.schemas.request.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for applications and their units. */
final class UnitCommands {
    private UnitCommands() {}

    @Command(
            name = "add-unit",
            header = "Add units to an application, with machines for them.",
            description =
                    "The first units make the application, which keeps their base, constraints, networks, image and user data.",
            footer = {"  berth add-unit web -n 5", "  berth add-unit cache -n 2 --to lxd:0,lxd:1"})
    static final class AddUnit extends RequestCommand {
        @Parameters(paramLabel = "APPLICATION", description = "The application's name.")
        String application = "";

        @Option(
                names = {"-n", "--num-units"},
                paramLabel = "N",
                description = "How many. Default: 1.")
        @Nullable
        Integer count;

        @Option(
                names = "--to",
                split = ",",
                paramLabel = "PLACEMENT",
                description = "Where each goes, in order: 3, lxd:3, zone=a.")
        List<String> to = new ArrayList<>();

        @Mixin
        MachineOptions machine = new MachineOptions();

        @Override
        Op op() {
            return new Op.AddUnits(
                    application,
                    count,
                    to,
                    machine.base,
                    machine.constraints(),
                    machine.networks,
                    machine.image,
                    machine.userData(),
                    machine.ttl);
        }
    }

    @Command(
            name = "remove-unit",
            header = "Remove units, and the machines that were made for them.",
            footer = {"  berth remove-unit web/2 web/3", "  berth remove-unit web --num-units 2"})
    static final class RemoveUnit extends RequestCommand {
        @Parameters(arity = "1..*", paramLabel = "UNIT", description = "Unit names; with --num-units, the application.")
        List<String> units = new ArrayList<>();

        @Option(
                names = {"-n", "--num-units"},
                paramLabel = "N",
                description = "Remove this many, the newest first.")
        @Nullable
        Integer count;

        @Override
        Op op() {
            if (count == null) {
                return new Op.RemoveUnits(units);
            }
            if (count < 1 || units.size() > 1) {
                throw badUsage("--num-units takes a number from 1, and one application");
            }
            return new Op.Scale(units.get(0), null, -count, null, null, null);
        }
    }

    @Command(
            name = "remove-application",
            header = "Remove an application with all its units.",
            footer = "  berth remove-application web")
    static final class RemoveApplication extends RequestCommand {
        @Parameters(paramLabel = "APPLICATION", description = "The application's name.")
        String application = "";

        @Override
        Op op() {
            return new Op.RemoveApplication(application);
        }
    }

    @Command(
            name = "scale",
            aliases = "scale-application",
            header = "Set or change an application's number of units.",
            footer = {"  berth scale web 10", "  berth scale web +2 --max 20 --cooldown 1m"})
    static final class Scale extends RequestCommand {
        @Parameters(index = "0", paramLabel = "APPLICATION", description = "The application's name.")
        String application = "";

        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "COUNT",
                description = "N units, or +N more, or -N fewer.")
        @Nullable
        String count;

        @Option(names = "--units", paramLabel = "N", description = "The number of units, in place of COUNT.")
        @Nullable
        Integer units;

        @Option(names = "--delta", paramLabel = "N", description = "The change, in place of COUNT.")
        @Nullable
        Integer delta;

        @Option(names = "--min", paramLabel = "N", description = "Never go below this.")
        @Nullable
        Integer min;

        @Option(names = "--max", paramLabel = "N", description = "Never go above this.")
        @Nullable
        Integer max;

        @Option(
                names = "--cooldown",
                paramLabel = "TIME",
                description = "Do nothing if it was scaled more recently than this.")
        @Nullable
        Duration cooldown;

        @Override
        Op op() {
            if (count == null) {
                return new Op.Scale(application, units, delta, min, max, cooldown);
            }
            if (!count.matches("[+-]?[0-9]{1,9}") || units != null || delta != null) {
                throw badUsage("give one count, written like 10, +2 or -2");
            }
            Integer number = Integer.valueOf(count);
            return Character.isDigit(count.charAt(0))
                    ? new Op.Scale(application, number, null, min, max, cooldown)
                    : new Op.Scale(application, null, number, min, max, cooldown);
        }
    }
}
