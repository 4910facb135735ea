package dev.berth.worker.provider.lxd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.Marks;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.transport.HttpApi;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A machine's disks: custom volumes named after it, marked with its token and mounted at {@code /mnt/diskN}. */
record LxdVolumes(LxdApi api) {
    /** Creates and attaches those that the instance lacks. They follow the instance, so they are on its cluster member. */
    void attach(ModelRef model, Provider.Order order, LxdInstance instance) throws IOException {
        Map<String, Map<String, String>> devices = new TreeMap<>();
        List<Volume> disks = order.spec().volumes();
        for (int index = 0; index < disks.size(); index++) {
            String device = "disk" + index;
            if (!instance.devices().containsKey(device)) {
                Volume disk = disks.get(index);
                String name = order.target().volumeName(index);
                create(model, order.target(), name, disk, instance.onItsMember());
                devices.put(
                        device,
                        Map.of("type", "disk", "pool", disk.pool(), "source", name, "path", Driver.mountPoint(index)));
            }
        }
        if (!devices.isEmpty()) {
            api.run("PATCH", LxdApi.instancePath(instance.name()), Map.of("devices", devices))
                    .orThrow();
        }
    }

    void delete(ModelRef model, Target target) throws IOException {
        for (int index = 0; index < target.pools().size(); index++) {
            String path = path(target.pools().get(index)) + "/" + target.volumeName(index);
            if (api.find(path).filter(volume -> isOwn(volume, model, target)).isPresent()) {
                LxdApi.Result deleted = api.run("DELETE", path, null);
                if (!deleted.isMissing()) {
                    deleted.orThrow();
                }
            }
        }
    }

    /** The tokens on the volumes in the targets' pools. */
    Set<String> tokens(List<Target> targets) throws IOException {
        Set<String> tokens = new HashSet<>();
        for (String pool : targets.stream()
                .flatMap(target -> target.pools().stream())
                .distinct()
                .toList()) {
            api.find(path(pool) + "?recursion=1")
                    .ifPresent(volumes -> volumes.forEach(volume -> tokens.add(token(volume))));
        }
        return tokens;
    }

    void requirePools(MachineSpec spec) throws IOException {
        for (String pool : spec.volumes().stream().map(Volume::pool).distinct().toList()) {
            if (api.find("/1.0/storage-pools/" + HttpApi.escape(pool)).isEmpty()) {
                throw Catalog.missingPool(pool).withField("disks").refusal();
            }
        }
    }

    private void create(ModelRef model, Target target, String name, Volume disk, String member) throws IOException {
        Map<String, String> config = LxdConfig.marks(model, target);
        config.put("size", LxdConfig.size(disk.size()));
        LxdApi.Result created = api.run("POST", path(disk.pool()) + member, Map.of("name", name, "config", config));
        if (created.status() != 409 && !created.says("already exists")) {
            created.orThrow();
        } else if (!isOwn(api.get(path(disk.pool()) + "/" + name + member), model, target)) {
            throw Marks.conflict("volume", name);
        }
    }

    private static boolean isOwn(JsonNode volume, ModelRef model, Target target) {
        return token(volume).equals(target.token().text(model));
    }

    private static String token(JsonNode volume) {
        return volume.path("config").path(LxdConfig.TOKEN).asText();
    }

    private static String path(String pool) {
        return "/1.0/storage-pools/" + HttpApi.escape(pool) + "/volumes/custom";
    }
}
