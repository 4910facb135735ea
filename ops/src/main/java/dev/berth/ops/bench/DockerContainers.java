package dev.berth.ops.bench;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;

final class DockerContainers extends RealContainers {
    DockerContainers() {
        super("BERTH_TEST_DOCKER_HOST");
    }

    @Override
    public String name() {
        return "docker";
    }

    @Override
    String socket(String host) {
        return host.replaceFirst("^unix://", "");
    }

    @Override
    String image() {
        return "local/busybox:1";
    }

    @Override
    Future<?> launch(Http docker, String name) {
        return docker.call(HttpMethod.POST, "/containers/create?name=" + name, Map.of("Image", image()))
                .compose(created -> docker.call(HttpMethod.POST, "/containers/" + name + "/start", null));
    }

    @Override
    Future<?> remove(Http docker, String name) {
        return docker.call(HttpMethod.DELETE, "/containers/" + name + "?force=true", null);
    }

    @Override
    Future<Long> countRunning(Http docker) {
        return docker.call(HttpMethod.GET, "/containers/json", null).map(running -> (long) running.size());
    }
}
