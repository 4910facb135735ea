package dev.berth.ops.chaos;

import dev.berth.ops.bench.Http;
import dev.berth.worker.action.Instance;
import io.vertx.core.http.HttpMethod;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real LXD, asked through its own API. It forgets what has been deleted. */
final class RealLxd implements Provider {
    private final Path socket;
    private final Http lxd;
    private final Set<String> others;

    RealLxd(Path socket) {
        this.socket = socket.toAbsolutePath();
        lxd = Http.overUnixSocket(this.socket.toString());
        others = all().map(Instance::name).collect(Collectors.toSet());
    }

    @Override
    public Map<String, ?> settings() {
        return Map.of(
                "type",
                "lxd",
                "endpoint",
                "unix://" + socket,
                "images",
                Map.of("default", "busybox"),
                "concurrency",
                4);
    }

    @Override
    public Pace pace() {
        return new Pace(4, 1, 4);
    }

    @Override
    public List<Instance> records() {
        return all().filter(instance ->
                        !others.contains(instance.name()) && !instance.job().isEmpty())
                .toList();
    }

    @Override
    public void close() {
        lxd.close();
    }

    private Stream<Instance> all() {
        return lxd.call(HttpMethod.GET, "/1.0/instances?recursion=1", null)
                .await()
                .path("metadata")
                .valueStream()
                .map(each -> Instance.labelled(
                        each.path("name").asText(),
                        label -> each.path("config").path("user." + label).asText(),
                        each.path("status").asText().equals("Running") ? State.RUNNING : State.STOPPED));
    }
}
