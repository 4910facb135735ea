package dev.berth.schemas.request;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of {@code add-machines}. {@code hardware} is written like constraints: {@code arch=amd64 mem=8G}. */
public record MachineParams(
        @Nullable Integer count,
        @Nullable String placement,
        @Nullable String containerType,
        @Nullable String parent,
        @Nullable String base,
        @Nullable String series,
        @Nullable String image,
        @Nullable String constraints,
        List<String> disks,
        List<String> networks,
        List<String> jobs,
        Map<String, String> labels,
        @Nullable String userData,
        boolean protect,
        @Nullable String instanceId,
        @Nullable String nonce,
        @Nullable String hardware,
        List<String> addresses) {
    public MachineParams {
        Fields.atLeast("count", count, 1);
        disks = Fields.list(disks);
        networks = Fields.list(networks);
        jobs = Fields.list(jobs);
        labels = Fields.sorted(labels);
        addresses = Fields.list(addresses);
    }

    public MachineParams withCount(int count) {
        return new MachineParams(
                count,
                placement,
                containerType,
                parent,
                base,
                series,
                image,
                constraints,
                disks,
                networks,
                jobs,
                labels,
                userData,
                protect,
                instanceId,
                nonce,
                hardware,
                addresses);
    }

    /** How many items the entry stands for. */
    public int copies() {
        return requireNonNullElse(count, 1);
    }
}
