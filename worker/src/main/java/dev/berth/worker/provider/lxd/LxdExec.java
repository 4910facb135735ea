package dev.berth.worker.provider.lxd;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Closer;
import dev.berth.worker.action.Host;
import dev.berth.worker.provider.transport.Conduit;
import dev.berth.worker.provider.transport.HostTrouble;
import dev.berth.worker.provider.transport.HttpApi;
import dev.berth.worker.provider.transport.Shell;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs scripts in an instance through LXD's exec, which needs no network and no ssh server in it. */
record LxdExec(LxdApi api, Host host) implements Shell {
    @Override
    public Conduit start(String script, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", script, "sh"));
        command.addAll(List.of(arguments));
        LxdApi.Result started = api.call(
                "POST",
                LxdApi.instancePath(host.instanceId()) + "/exec",
                Map.of("command", command, "wait-for-websocket", true, "interactive", false));
        if (started.isMissing()) {
            throw HostTrouble.gone(host);
        }
        if (started.says("not running") || started.says("is frozen")) {
            throw HostTrouble.stopped(host);
        }
        JsonNode operation = started.orThrow();
        // The command begins once every stream is connected, and is killed when its control stream closes.
        Closer streams = Closer.create();
        try {
            streams.register(connect(operation, "control"));
            Conduit input = streams.register(connect(operation, "0"));
            Conduit output = streams.register(connect(operation, "1"));
            streams.register(connect(operation, "2"));
            return new Conduit(output.in(), input.out(), streams);
        } catch (IOException | RuntimeException e) {
            streams.close();
            throw e;
        }
    }

    private Conduit connect(JsonNode operation, String stream) throws IOException {
        String secret = operation.at("/metadata/fds").path(stream).asText();
        return api.http.webSocket(
                "/1.0/operations/" + operation.path("id").asText() + "/websocket?secret=" + HttpApi.escape(secret));
    }
}
