package dev.berth.cli.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.cli.folder.DataFolder;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.request.BindingFaults;
import dev.berth.schemas.text.Json;
import dev.berth.worker.provider.ProviderSettings;
import dev.berth.worker.provider.sim.SimSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An embedded fleet's configuration: what the command line gives, over what its data folder remembers. So a later
 * command finds the machines that an earlier one made, with no flags.
 *
 * @param providers the file's in their order, then the built-in and local ones that this folder has used
 */
public record FleetConfiguration(ConfigurationFile file, Map<String, ProviderSettings> providers) {
    public static final String SIM = "sim";
    private static final String MEMORY = "settings.json";
    private static final int FORMAT = 1;

    /** The file is remembered by its name: edits count, and its secrets are not copied. */
    record Memory(int format, @Nullable String config, boolean sim, Map<String, ObjectNode> engines) {}

    public static FleetConfiguration settle(
            DataFolder.Hold hold, Choices choices, Map<String, String> environment, Consumer<String> notes) {
        return settle(
                hold.folder(),
                choices,
                environment,
                notes,
                memory -> hold.write(MEMORY, new String(Json.write(memory), UTF_8)));
    }

    /** What {@link #settle} would give. The folder remembers none of it. */
    public static FleetConfiguration preview(
            DataFolder folder, Choices choices, Map<String, String> environment, Consumer<String> notes) {
        return settle(folder, choices, environment, notes, memory -> {});
    }

    private static FleetConfiguration settle(
            DataFolder folder,
            Choices choices,
            Map<String, String> environment,
            Consumer<String> notes,
            Consumer<Memory> remember) {
        Memory before = recall(folder);
        String config = choices.config() == null
                ? before.config()
                : choices.config().toAbsolutePath().normalize().toString();
        if (choices.config() == null && config != null && !Files.exists(Path.of(config))) {
            throw Fault.of(ErrorCode.INVALID_REQUEST, "this data folder's configuration file " + config + " is gone")
                    .withHint("say where it is now with --config")
                    .refusal();
        }
        ConfigurationFile file = ConfigurationFile.read(
                choices.config() != null || config == null ? choices.config() : Path.of(config),
                ConfigurationFile.Role.EMBEDDED,
                environment);
        Map<String, ProviderSettings> providers =
                new LinkedHashMap<>(file.values().providers());
        boolean sim = before.sim() || providers.isEmpty();
        if (sim) {
            providers.putIfAbsent(SIM, SimSettings.DEFAULT);
        }
        Map<String, ObjectNode> engines = new TreeMap<>(before.engines());
        String chosen = choices.provider();
        if (chosen != null && !providers.containsKey(chosen)) {
            LocalEngine engine =
                    LocalEngine.named(chosen).orElseThrow(() -> unknownProvider(chosen, providers.keySet()));
            engines.put(chosen, engine.settle(engines.get(chosen), environment, choices.image(), notes));
        } else if (choices.image() != null) {
            throw new Refusal(
                    ErrorCode.INVALID_REQUEST,
                    "--image goes with --provider docker or --provider lxd; a configured provider has images of its own");
        }
        engines.forEach((name, settings) -> providers.putIfAbsent(
                name, LocalEngine.named(name).orElseThrow().bind(settings)));
        Memory now = new Memory(FORMAT, config, sim, engines);
        if (!now.equals(before)) {
            remember.accept(now);
        }
        return new FleetConfiguration(file, providers);
    }

    public String firstProvider() {
        return providers.keySet().iterator().next();
    }

    private static Memory recall(DataFolder folder) {
        Memory memory = folder.read(MEMORY)
                .map(json -> Json.read(json.getBytes(UTF_8), Memory.class))
                .orElse(new Memory(FORMAT, null, false, Map.of()));
        if (memory.format() != FORMAT) {
            throw new Refusal(
                    ErrorCode.UNSUPPORTED, "the data folder " + folder.path() + " was written by a later Berth");
        }
        return memory;
    }

    private static Refusal unknownProvider(String name, Set<String> configured) {
        List<String> known = Stream.concat(
                        configured.stream(), Stream.of(LocalEngine.values()).map(Object::toString))
                .toList();
        return BindingFaults.unknown("provider", "provider", name, name, known).refusal();
    }
}
