package dev.berth.cli.command;

import dev.berth.cli.client.BerthClient;
import dev.berth.cli.client.Deadline;
import dev.berth.cli.report.Exit;
import java.util.Optional;

/** What a client command does once it has a gateway. It is run again if that gateway was another command's, and left. */
interface Job {
    Exit run(BerthClient client, Deadline deadline);

    /** What this job has that only a fleet which stays running can honour. */
    default Optional<String> needsServer() {
        return Optional.empty();
    }

    /** What to tell a user who leaves before the outcome is known. Empty for a job that changes nothing. */
    default Optional<String> howToResume() {
        return Optional.empty();
    }
}
