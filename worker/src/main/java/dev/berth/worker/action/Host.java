package dev.berth.worker.action;

import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.SshAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running machine that containers are reached through. {@code ssh} is set if it was enlisted. */
public record Host(
        MachineId machine,
        String instanceId,
        List<String> addresses,
        @Nullable SshAddress ssh) {}
