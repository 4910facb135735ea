package dev.berth.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One waiting POST for each request, over many connections. */
final class HttpRequests extends SeparateRequests {
    @Override
    public String name() {
        return "http";
    }

    @Override
    Answers send(Standalone berth, String model, int requests) {
        List<String> summaries = Collections.synchronizedList(new ArrayList<>());
        long start = System.nanoTime();
        Http.inParallel(
                requests,
                Http.MAX_CONNECTIONS,
                number -> berth.api()
                        .submit(Api.oneMachine(model, number))
                        .map(summary -> summaries.add(new String(summary, UTF_8))));
        return new Answers(summaries, Figure.secondsSince(start));
    }
}
