package dev.berth.ops.chaos;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps each model busy with one request after another, and times how long any of them goes unserved. */
final class Traffic implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(10);

    /** The times are those of {@link System#nanoTime}. */
    private record Served(long sentAt, long endedAt) {}

    private final Map<String, List<Served>> served = new HashMap<>();
    private final List<CompletableFuture<Void>> lanes = new ArrayList<>();
    private volatile boolean closed;

    Traffic(Front front, int models, int machinesPerRequest, Duration gap) {
        for (String model : front.addModels(models)) {
            List<Served> log = new CopyOnWriteArrayList<>();
            served.put(model, log);
            lanes.add(CompletableFuture.runAsync(
                    () -> {
                        while (!closed) {
                            long sentAt = System.nanoTime();
                            front.succeed(Front.request(
                                    model,
                                    "r" + log.size(),
                                    "add-machines",
                                    Map.of("machines", List.of(Map.of("count", machinesPerRequest)))));
                            log.add(new Served(sentAt, System.nanoTime()));
                            Uninterruptibles.sleepUninterruptibly(gap);
                        }
                    },
                    task -> new Thread(task, model).start()));
        }
    }

    /** Waits until every model has had a request succeed that was sent after that time, and returns the seconds to the last. */
    double secondsUntilServed(long since) {
        long last = since;
        for (List<Served> log : served.values()) {
            while (firstAfter(log, since).isEmpty()) {
                lanes.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
            last = Math.max(last, firstAfter(log, since).orElseThrow().endedAt());
        }
        return (last - since) / 1e9;
    }

    @Override
    public void close() {
        closed = true;
        lanes.forEach(CompletableFuture::join);
    }

    private static Optional<Served> firstAfter(List<Served> log, long since) {
        return log.stream().filter(each -> each.sentAt() - since > 0).findFirst();
    }
}
