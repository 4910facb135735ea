package dev.berth.schemas.inventory;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.UnitName;
import dev.berth.schemas.placement.Volume;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A machine or container.
 *
 * @param request the request that made it
 * @param error why it failed, or why the last attempt did while {@code nextTryAt} is set
 * @param owners the managers of each field of a machine that a stack declares
 * @param attempt how many tries have failed so far, while there is another to come
 */
public record MachineView(
        MachineId id,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable MachineId parent,
        MachineState state,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String instanceId,
        Base base,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String image,
        Map<String, Object> constraints,
        List<Volume> disks,
        List<String> addresses,
        Map<String, String> labels,
        List<UnitName> units,
        @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Instant expiresAt,
        String request,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean protect,
        @Nullable String zone,
        @Nullable Map<String, Object> hardware,
        @Nullable Fault error,
        @Nullable Integer attempt,
        @Nullable Instant nextTryAt,
        @Nullable Map<String, List<String>> owners) {}
