package dev.berth.cli.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Json;
import dev.berth.schemas.text.Spelling;
import dev.berth.worker.provider.Images;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.docker.DockerSettings;
import dev.berth.worker.provider.lxd.LxdSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The engines that {@code --provider} finds with no configuration file. */
enum LocalEngine {
    LXD,
    DOCKER;

    private static final String ENDPOINT = "endpoint";
    private static final String UNIX = "unix://";

    static Optional<LocalEngine> named(String name) {
        return Spelling.find(values(), name);
    }

    /**
     * The settings to use and remember. A folder stays with the engine that it used first: on another, its machines
     * would seem to be gone, and would be left running for good.
     */
    ObjectNode settle(
            @Nullable ObjectNode remembered,
            Map<String, String> environment,
            @Nullable String image,
            Consumer<String> notes) {
        if (remembered == null) {
            return find(environment, image);
        }
        String endpoint = remembered.path(ENDPOINT).asText();
        if (pointsElsewhere(environment, endpoint)) {
            notes.accept("this data folder stays with " + this + " at " + endpoint
                    + "; for another engine, use another --data-dir");
        }
        ObjectNode settings = remembered.deepCopy();
        return image == null ? settings : settings.set("images", Json.MAPPER.valueToTree(new Images(Map.of(), image)));
    }

    ProviderSettings bind(ObjectNode settings) {
        return switch (this) {
            case LXD -> Json.MAPPER.convertValue(settings, LxdSettings.class);
            case DOCKER -> Json.MAPPER.convertValue(settings, DockerSettings.class);
        };
    }

    private ObjectNode find(Map<String, String> environment, @Nullable String image) {
        ObjectNode settings = Json.MAPPER.valueToTree(
                switch (this) {
                    case LXD -> LxdSettings.local(environment, image);
                    case DOCKER -> DockerSettings.local(environment, image);
                });
        String endpoint = settings.path(ENDPOINT).asText();
        if (endpoint.startsWith(UNIX) && !Files.exists(Path.of(endpoint.substring(UNIX.length())))) {
            throw Fault.of(ErrorCode.PROVIDER_NOT_FOUND, "there is no " + this + " socket at " + endpoint)
                    .withHint("start " + this + ", or set " + (this == LXD ? "LXD_DIR" : "DOCKER_HOST"))
                    .refusal();
        }
        return settings;
    }

    private boolean pointsElsewhere(Map<String, String> environment, String endpoint) {
        try {
            return !find(environment, null).path(ENDPOINT).asText().equals(endpoint);
        } catch (Refusal noEngine) {
            return false;
        }
    }

    @Override
    public String toString() {
        return Spelling.kebab(this);
    }
}
