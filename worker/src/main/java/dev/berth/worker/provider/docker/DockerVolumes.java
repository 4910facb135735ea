package dev.berth.worker.provider.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Volume;
import dev.berth.worker.action.ModelRef;
import dev.berth.worker.action.Target;
import dev.berth.worker.provider.Catalog;
import dev.berth.worker.provider.Driver;
import dev.berth.worker.provider.Marks;
import dev.berth.worker.provider.Provider;
import dev.berth.worker.provider.transport.HttpApi;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A container's disks: volumes named after it and marked with its token. */
record DockerVolumes(DockerApi api) {
    /** Creates or finds each, and returns the mounts for the container. */
    List<Map<String, String>> create(ModelRef model, Provider.Order order) throws IOException {
        Target target = order.target();
        List<Map<String, String>> mounts = new ArrayList<>();
        for (Volume disk : order.spec().volumes()) {
            String name = target.volumeName(mounts.size());
            HttpApi.Reply reply = api.call(
                    "POST",
                    "/volumes/create",
                    Map.of(
                            "Name",
                            name,
                            "Driver",
                            disk.pool().equals(DockerChecks.DEFAULT_POOL) ? "local" : disk.pool(),
                            "DriverOpts",
                            disk.size() == 0 ? Map.of() : Map.of("size", disk.size() + "M"),
                            "Labels",
                            Marks.of(model, target)));
            if (reply.status() == 404) {
                throw Catalog.missingPool(disk.pool()).withField("disks").refusal();
            }
            if (reply.status() >= 400 && DockerApi.message(reply).contains("quota")) {
                throw Fault.of(
                                ErrorCode.UNSUPPORTED,
                                "Docker cannot honour a disk's size: its volumes have no quota support")
                        .withField("disks")
                        .withHint("give the disk no size, or keep Docker's data on XFS with project quotas")
                        .refusal();
            }
            // A name that is taken is answered as a success, with the old volume and its labels.
            if (!isOwn(DockerApi.orThrow(reply), model, target)) {
                throw Marks.conflict("volume", name);
            }
            mounts.add(Map.of("Type", "volume", "Source", name, "Target", Driver.mountPoint(mounts.size())));
        }
        return mounts;
    }

    void delete(ModelRef model, Target target) throws IOException {
        for (int index = 0; index < target.pools().size(); index++) {
            String path = "/volumes/" + target.volumeName(index);
            if (api.find(path).filter(volume -> isOwn(volume, model, target)).isPresent()) {
                DockerDriver.remove(api, path, "the volume to be released");
            }
        }
    }

    private static boolean isOwn(JsonNode volume, ModelRef model, Target target) {
        return DockerContainer.token(volume).equals(target.token().text(model));
    }
}
