package dev.berth.ops.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

final class LxdContainers extends RealContainers {
    private static final String INSTANCES = "/1.0/instances";

    LxdContainers() {
        super("BERTH_TEST_LXD_DIR");
    }

    @Override
    public String name() {
        return "lxd";
    }

    @Override
    public List<Figure> run(Standalone berth, int size) {
        List<Figure> figures = new ArrayList<>(super.run(berth, size));
        try (Http lxd = Http.overUnixSocket(socketPath())) {
            double seconds = timeLaunches(
                    lxd,
                    size,
                    prefix -> IntStream.range(0, size)
                            .forEach(number -> launchWithLxc(berth.workshop(), prefix + number)));
            figures.add(new Figure("lxc launch loop", seconds, "s"));
        }
        return figures;
    }

    @Override
    String socket(String folder) {
        return folder + "/lxd/unix.socket";
    }

    @Override
    String image() {
        return "busybox";
    }

    @Override
    Future<?> launch(Http lxd, String name) {
        Map<String, Object> instance = Map.of("name", name, "source", Map.of("type", "image", "alias", image()));
        return operate(lxd, HttpMethod.POST, INSTANCES, instance).compose(created -> change(lxd, name, "start"));
    }

    @Override
    Future<?> remove(Http lxd, String name) {
        return change(lxd, name, "stop")
                .transform(stopped -> operate(lxd, HttpMethod.DELETE, INSTANCES + "/" + name, null));
    }

    @Override
    Future<Long> countRunning(Http lxd) {
        return lxd.call(HttpMethod.GET, INSTANCES + "?recursion=1", null)
                .map(list -> list.path("metadata")
                        .valueStream()
                        .filter(each -> each.path("status").asText().equals("Running"))
                        .count());
    }

    private void launchWithLxc(Workshop workshop, String name) {
        ProcessBuilder lxc = Workshop.command(Path.of("lxc"), "launch", "--force-local", "--quiet", image(), name);
        lxc.environment()
                .putAll(Map.of(
                        "LXD_SOCKET",
                        socketPath(),
                        "LXD_DIR",
                        Path.of(socketPath()).resolveSibling("").toString(),
                        "LXD_CONF",
                        workshop.file("lxc").toString()));
        workshop.run(lxc, 0);
    }

    private static Future<JsonNode> change(Http lxd, String name, String action) {
        return operate(lxd, HttpMethod.PUT, INSTANCES + "/" + name + "/state", Map.of("action", action, "force", true));
    }

    private static Future<JsonNode> operate(Http lxd, HttpMethod method, String uri, @Nullable Object body) {
        return lxd.call(method, uri, body)
                .compose(started ->
                        lxd.call(HttpMethod.GET, started.path("operation").asText() + "/wait", null))
                .compose(ended -> ended.at("/metadata/status_code").asInt() == 200
                        ? Future.succeededFuture(ended)
                        : Future.failedFuture(ended.toString()));
    }
}
