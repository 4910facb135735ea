package dev.berth.worker.action;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.SshAddress;
import dev.berth.schemas.placement.Volume;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a machine but its identity. Many machines share one.
 *
 * @param directive a placement for the provider to read, such as {@code zone=a}
 * @param zone chosen by the provider's check, or by spreading an application
 * @param parameters whatever else the provider's check chose, frozen so that a repeated call is the same call
 */
public record MachineSpec(
        Base base,
        @Nullable String image,
        Constraints constraints,
        List<Volume> volumes,
        List<String> networks,
        Map<String, String> labels,
        @Nullable String userData,
        @Nullable String directive,
        @Nullable SshAddress ssh,
        @Nullable String zone,
        Map<String, String> parameters) {
    public MachineSpec {
        labels = ImmutableSortedMap.copyOf(labels);
        parameters = ImmutableSortedMap.copyOf(parameters);
    }

    public static MachineSpec of(Base base) {
        return new MachineSpec(
                base, null, Constraints.NONE, List.of(), List.of(), Map.of(), null, null, null, null, Map.of());
    }

    /** Roughly its size when written, for keeping records within Kafka's limit. */
    public int characters() {
        return 256
                + (userData == null ? 0 : userData.length())
                + List.of(constraints, volumes, networks, labels, parameters)
                        .toString()
                        .length();
    }

    public Builder toBuilder() {
        return new Builder(this);
    }

    /** A copy with some parts changed. */
    public static final class Builder {
        private Base base;
        private @Nullable String image;
        private Constraints constraints;
        private List<Volume> volumes;
        private List<String> networks;
        private Map<String, String> labels;
        private @Nullable String userData;
        private @Nullable String directive;
        private @Nullable SshAddress ssh;
        private @Nullable String zone;
        private Map<String, String> parameters;

        private Builder(MachineSpec spec) {
            base = spec.base;
            image = spec.image;
            constraints = spec.constraints;
            volumes = spec.volumes;
            networks = spec.networks;
            labels = spec.labels;
            userData = spec.userData;
            directive = spec.directive;
            ssh = spec.ssh;
            zone = spec.zone;
            parameters = spec.parameters;
        }

        public Builder base(Base base) {
            this.base = base;
            return this;
        }

        public Builder image(@Nullable String image) {
            this.image = image;
            return this;
        }

        public Builder constraints(Constraints constraints) {
            this.constraints = constraints;
            return this;
        }

        public Builder volumes(List<Volume> volumes) {
            this.volumes = volumes;
            return this;
        }

        public Builder networks(List<String> networks) {
            this.networks = networks;
            return this;
        }

        public Builder labels(Map<String, String> labels) {
            this.labels = labels;
            return this;
        }

        public Builder userData(@Nullable String userData) {
            this.userData = userData;
            return this;
        }

        public Builder directive(@Nullable String directive) {
            this.directive = directive;
            return this;
        }

        public Builder ssh(@Nullable SshAddress ssh) {
            this.ssh = ssh;
            return this;
        }

        public Builder zone(@Nullable String zone) {
            this.zone = zone;
            return this;
        }

        public Builder parameters(Map<String, String> parameters) {
            this.parameters = parameters;
            return this;
        }

        public MachineSpec build() {
            return new MachineSpec(
                    base, image, constraints, volumes, networks, labels, userData, directive, ssh, zone, parameters);
        }
    }
}
