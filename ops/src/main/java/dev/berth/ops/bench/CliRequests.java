package dev.berth.ops.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code berth submit} on a file of requests, the command's own start included. */
final class CliRequests extends SeparateRequests {
    @Override
    public String name() {
        return "cli";
    }

    @Override
    Answers send(Standalone berth, String model, int requests) throws IOException {
        Path file = Files.write(berth.workshop().file("requests.jsonl"), Api.oneMachineEach(model, requests));
        Workshop.Finished submit =
                berth.workshop().run(berth.berth("submit", file, "--format", "json", "--timeout", "5m"), 0);
        return new Answers(submit.output().lines().toList(), submit.seconds());
    }
}
