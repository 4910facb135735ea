package dev.berth.ops.bench;

import static com.google.common.base.Verify.verify;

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
    Answers send(Standalone berth, String model, int requests) throws IOException, InterruptedException {
        Path file = Files.write(berth.scratchFile("requests.jsonl"), Api.oneMachineEach(model, requests));
        Path summaries = berth.scratchFile("summaries.jsonl");
        Path log = berth.scratchFile("submit.log");
        long start = System.nanoTime();
        int status = berth.berth("submit", file.toString(), "--format", "json", "--timeout", "5m")
                .redirectOutput(summaries.toFile())
                .redirectError(log.toFile())
                .start()
                .waitFor();
        double seconds = Figure.secondsSince(start);
        verify(status == 0, "berth submit exited with %s: see %s", status, log);
        return new Answers(Files.readAllLines(summaries), seconds);
    }
}
