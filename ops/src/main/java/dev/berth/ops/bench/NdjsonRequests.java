package dev.berth.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

/** All the requests in one POST, as JSON Lines. */
final class NdjsonRequests extends SeparateRequests {
    @Override
    public String name() {
        return "ndjson";
    }

    @Override
    Answers send(Standalone berth, String model, int requests) {
        byte[] lines = Api.oneMachineEach(model, requests);
        long start = System.nanoTime();
        byte[] summaries = berth.api().submitLines(lines);
        double seconds = Figure.secondsSince(start);
        return new Answers(new String(summaries, UTF_8).lines().toList(), seconds);
    }
}
