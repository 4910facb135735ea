package dev.berth.worker.provider.lxd;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.text.Json;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.transport.HttpApi;
import java.util.Map;

/** An instance as LXD reports it. {@code devices} includes those of its profiles. */
record LxdInstance(
        String name,
        String status,
        String location,
        Map<String, String> config,
        @JsonProperty("expanded_devices") Map<String, Map<String, String>> devices) {

    static LxdInstance of(JsonNode metadata) {
        return Json.MAPPER.convertValue(metadata, LxdInstance.class);
    }

    boolean belongsTo(ModelRef model, Target target) {
        return target.imported() != null || target.token().text(model).equals(config.get(LxdConfig.TOKEN));
    }

    boolean isRunning() {
        return status.equals("Running") || status.equals("Ready");
    }

    boolean isStopped() {
        return status.equals("Stopped");
    }

    boolean isFrozen() {
        return status.equals("Frozen");
    }

    boolean hasNetwork() {
        return devices.values().stream().anyMatch(device -> "nic".equals(device.get("type")));
    }

    /** The query that aims a call at its cluster member, if there is a cluster. */
    String onItsMember() {
        return location.isEmpty() || location.equals("none") ? "" : "?target=" + HttpApi.escape(location);
    }
}
