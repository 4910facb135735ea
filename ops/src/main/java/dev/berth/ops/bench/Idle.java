package dev.berth.ops.bench;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A server with nothing to do. The size is the seconds that it is left to settle, and then watched for. */
final class Idle implements Scenario {
    @Override
    public String name() {
        return "idle";
    }

    @Override
    public int size() {
        return 30;
    }

    @Override
    public int mostWarmRuns() {
        return 0;
    }

    @Override
    public List<Figure> run(Standalone berth, int size) throws IOException, InterruptedException {
        TimeUnit.SECONDS.sleep(size);
        Duration before = berth.daemon().cpuTime();
        TimeUnit.SECONDS.sleep(size);
        double busySeconds = berth.daemon().cpuTime().minus(before).toMillis() / 1e3;
        return List.of(
                new Figure("resident", berth.daemon().residentMib(), "MiB"),
                new Figure("CPU", 100 * busySeconds / size, "%"));
    }
}
