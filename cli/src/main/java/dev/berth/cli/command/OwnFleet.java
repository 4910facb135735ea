package dev.berth.cli.command;

import dev.berth.cli.Logging;
import dev.berth.cli.client.BerthClient;
import dev.berth.cli.config.Choices;
import dev.berth.cli.config.FleetConfiguration;
import dev.berth.cli.fleet.EmbeddedFleet;
import dev.berth.cli.fleet.Models;
import dev.berth.cli.fleet.Parts;
import dev.berth.cli.fleet.Roles;
import dev.berth.cli.folder.DataFolder;
import dev.berth.cli.folder.FileFaults;
import dev.berth.cli.report.Exit;
import java.util.Map;

/** Runs a job on a fleet that starts for it and stops after it. Unfinished work goes on when a fleet next starts. */
record OwnFleet(ClientCommand command, Job job) {
    Exit run(DataFolder.Hold hold) {
        Logging.quiet();
        Berth berth = command.berth();
        Choices choices = new Choices(command.config, command.provider, command.engineImage());
        FleetConfiguration config = FleetConfiguration.settle(hold, choices, berth.environment(), berth::notice);
        Map<String, String> models =
                command.provider == null ? Map.of(Models.DEFAULT, config.firstProvider()) : Map.of();
        EmbeddedFleet.Plan plan =
                new EmbeddedFleet.Plan(config, new Roles.Listen("127.0.0.1", 0), 0, null, false, models);
        try (Parts parts = new Parts();
                SignalHook hook = new SignalHook(() -> {
                    command.notYetKnown(job);
                    parts.close();
                })) {
            EmbeddedFleet fleet = EmbeddedFleet.start(hold, plan, parts, berth::notice);
            // Stopping the fleet ends the job's wait.
            var unused = parts.fatal().thenAcceptAsync(cause -> {
                command.console()
                        .note("error: the fleet has stopped: "
                                + FileFaults.stopped(hold.folder().path(), cause));
                parts.close();
            });
            BerthClient client = new BerthClient(fleet.endpoint());
            command.requireProvidersModel(client);
            Exit exit = job.run(client, command.deadline());
            command.console().out().flush();
            return exit;
        }
    }
}
