package dev.berth.cli.command;

import static java.util.Objects.requireNonNull;

import dev.berth.schemas.request.MachineParams;
import dev.berth.schemas.request.Op;
import dev.berth.schemas.text.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for machines. */
final class MachineCommands {
    private MachineCommands() {}

    @Command(
            name = "add-machine",
            header = "Add machines or containers.",
            footer = {
                "  berth add-machine -n 3 --constraints \"mem=4G cores=2\"",
                "  berth add-machine lxd:0 -n 2",
                "  berth add-machine ssh:ubuntu@node7.lab.example"
            })
    static final class AddMachine extends RequestCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "PLACEMENT",
                description =
                        "lxd:3, kvm:3 or docker:3 for a container in machine 3; lxd for one in a new machine; zone=a; ssh:[user@]host[:port].")
        @Nullable
        String placement;

        @Option(
                names = {"-n", "--count"},
                paramLabel = "N",
                description = "How many. Default: 1.")
        @Nullable
        Integer count;

        @Mixin
        MachineOptions machine = new MachineOptions();

        @Option(
                names = "--disks",
                paramLabel = "POOL,SIZE,COUNT",
                description = "Volumes to attach, such as default,10G,2.")
        List<String> disks = new ArrayList<>();

        @Option(names = "--label", paramLabel = "KEY=VALUE", description = "A label; repeat it for more.")
        Map<String, String> labels = new HashMap<>();

        @Option(names = "--atomic", description = "All or none: if one fails, remove the others.")
        boolean atomic;

        @Option(names = "--protect", description = "Refuse to remove it, even by force.")
        boolean protect;

        @Option(
                names = {"--job", "--jobs"},
                split = ",",
                paramLabel = "JOB",
                description = "host-units (the default) or manage-networking.")
        List<String> jobs = new ArrayList<>();

        @Option(
                names = "--container-type",
                paramLabel = "TYPE",
                description = "lxd, kvm or docker, in place of a placement.")
        @Nullable
        String containerType;

        @Option(names = "--parent", paramLabel = "MACHINE", description = "The machine that --container-type goes in.")
        @Nullable
        String parent;

        @Option(
                names = "--instance-id",
                paramLabel = "ID",
                description = "Record this existing instance, and create nothing.")
        @Nullable
        String instanceId;

        @Option(names = "--nonce", paramLabel = "TEXT", description = "The existing instance's nonce.")
        @Nullable
        String nonce;

        @Option(
                names = "--hardware",
                paramLabel = "HARDWARE",
                description = "Its hardware, such as \"arch=amd64 mem=8G\".")
        @Nullable
        String hardware;

        @Option(
                names = {"--address", "--addresses"},
                split = ",",
                paramLabel = "ADDRESS",
                description = "Its addresses.")
        List<String> addresses = new ArrayList<>();

        @Override
        Op op() {
            MachineParams params = new MachineParams(
                    count,
                    placement,
                    containerType,
                    parent,
                    machine.base,
                    null,
                    machine.image,
                    machine.constraints(),
                    disks.stream()
                            .flatMap(each -> Stream.of(each.strip().split("\\s+", -1)))
                            .toList(),
                    machine.networks,
                    jobs,
                    labels,
                    machine.userData(),
                    protect,
                    instanceId,
                    nonce,
                    hardware,
                    addresses);
            return new Op.AddMachines(List.of(params), atomic, machine.ttl);
        }
    }

    @Command(
            name = "remove-machine",
            header = "Remove machines by id, label or request.",
            footer = {"  berth remove-machine 3 4/lxd/0", "  berth remove-machine --label job=nightly --force"})
    static final class RemoveMachine extends RequestCommand {
        @Parameters(paramLabel = "MACHINE", description = "Machine ids, such as 3 or 3/lxd/0.")
        List<String> machines = new ArrayList<>();

        @Option(
                names = "--label",
                paramLabel = "KEY=VALUE",
                description = "Those with this label; repeat it to narrow them down.")
        Map<String, String> labels = new HashMap<>();

        @Option(names = "--request", paramLabel = "ID", description = "Those that this request made.")
        @Nullable
        String request;

        @Option(names = "--force", description = "Remove their units and containers first.")
        boolean force;

        @Option(names = "--keep-instance", description = "Forget the machines, but leave their instances running.")
        boolean keepInstance;

        @Override
        Op op() {
            return new Op.RemoveMachines(machines, labels, request, force, keepInstance);
        }
    }

    @Command(
            name = "unprotect",
            header = "Let protected machines and units be removed again.",
            footer = "  berth unprotect 3")
    static final class Unprotect extends RequestCommand {
        @Parameters(
                arity = "1..*",
                paramLabel = "NAME",
                description = "Machine ids, such as 3 or 3/lxd/0, or applications.")
        List<String> names = new ArrayList<>();

        @Override
        Op op() {
            Map<Boolean, List<String>> isApplication =
                    names.stream().collect(Collectors.partitioningBy(Names.APPLICATION::allows));
            return new Op.Unprotect(requireNonNull(isApplication.get(false)), requireNonNull(isApplication.get(true)));
        }
    }
}
