package dev.berth.ops.bench;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** One workflow with one activity that does nothing, on the development server with SQLite, tuned for latency. */
final class Temporal implements Peer {
    private static final List<String> TUNING = List.of(
            "--sqlite-pragma=journal_mode=WAL",
            "--sqlite-pragma=synchronous=FULL",
            "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000",
            "--dynamic-config-value=history.timerProcessorMaxPollRPS=1000",
            "--dynamic-config-value=history.visibilityProcessorMaxPollRPS=1000",
            "--dynamic-config-value=matching.numTaskqueueReadPartitions=1",
            "--dynamic-config-value=matching.numTaskqueueWritePartitions=1");

    @Override
    public String name() {
        return "temporal";
    }

    @Override
    public int size() {
        return 200;
    }

    @Override
    public Started start(Workshop workshop) throws IOException {
        int port = Workshop.freePort();
        ProcessBuilder command = Workshop.command(
                workshop.install("temporalio-cli", "1.7.0", "temporal"),
                "server",
                "start-dev",
                "--headless",
                "--ip=127.0.0.1",
                "--port=" + port,
                "--db-filename=" + workshop.file("temporal.db"),
                "--log-level=error",
                "--dynamic-config-value=frontend.enableServerVersionCheck=false");
        command.command().addAll(TUNING);
        command.environment().put("TEMPORAL_VERSION_CHECK_DISABLED", "1");
        TemporalClient client = new TemporalClient(port);
        workshop.serve(name(), command).awaitAnswer(client::describeNamespace);
        client.startWorker();
        return size -> Figure.percentiles(IntStream.range(0, size)
                .mapToObj(number -> Figure.secondsFor(client::runWorkflow))
                .toList());
    }
}
