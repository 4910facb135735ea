package dev.berth.worker.decider.op;

import com.google.common.base.Strings;
import dev.berth.schemas.error.ErrorCode;
import dev.berth.schemas.error.Fault;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.placement.Base;
import dev.berth.schemas.placement.Constraints;
import dev.berth.schemas.placement.ContainerType;
import dev.berth.schemas.placement.Disks;
import dev.berth.schemas.placement.MachineId;
import dev.berth.schemas.placement.Placement;
import dev.berth.schemas.request.MachineParams;
import dev.berth.worker.action.Instance;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.inventory.Blueprint;
import dev.berth.worker.decider.inventory.Provenance;
import dev.berth.worker.decider.work.SpecLimits;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One entry of {@code add-machines}, parsed. {@code existing} is set if it records a machine instead of making one. */
record MachineEntry(
        Blueprint blueprint, Placement placement, @Nullable Instance existing) {
    private static final String HOST_UNITS = "host-units";
    private static final List<String> JOBS = List.of(HOST_UNITS, "manage-networking");

    static MachineEntry read(MachineParams params, Base modelBase, Provenance provenance) {
        Placement placement = placement(params);
        Instance existing = placement instanceof Placement.Anywhere ? existing(params) : null;
        if (params.copies() > 1 && (existing != null || placement instanceof Placement.OverSsh)) {
            throw invalid("count", "count cannot go with ssh: or instanceId, which name one machine");
        }
        MachineSpec spec = MachineSpec.of(base(params).orElse(modelBase)).toBuilder()
                .image(Strings.emptyToNull(params.image()))
                .constraints(Refusal.inField("constraints", () -> Constraints.read(params.constraints())))
                .volumes(Refusal.inField(
                        "disks",
                        () -> SpecLimits.volumes(
                                params.disks().stream().map(Disks::parse).toList())))
                .networks(params.networks())
                .labels(params.labels())
                .userData(Strings.emptyToNull(params.userData()))
                .build();
        Set<Blueprint.Trait> traits = EnumSet.noneOf(Blueprint.Trait.class);
        if (params.protect()) {
            traits.add(Blueprint.Trait.PROTECTED);
        }
        if (!hostsUnits(params.jobs())) {
            traits.add(Blueprint.Trait.TAKES_NO_UNITS);
        }
        if (existing != null) {
            checkRecordable(spec);
            traits.add(Blueprint.Trait.RECORDED);
        }
        return new MachineEntry(new Blueprint(spec, traits, provenance, null, null), placement, existing);
    }

    private static Placement placement(MachineParams params) {
        Optional<String> type = given(params.containerType());
        Optional<String> parent = given(params.parent());
        if (type.isEmpty()) {
            if (parent.isPresent()) {
                throw invalid("parent", "a parent needs a container type");
            }
            return Refusal.inField(
                    "placement", () -> Placement.parse(given(params.placement()).orElse("")));
        }
        if (given(params.placement()).isPresent()) {
            throw invalid("placement", "a container type and a placement cannot go together");
        }
        return new Placement.InContainer(
                Refusal.inField("containerType", () -> ContainerType.parse(type.get())),
                Refusal.inField("parent", () -> parent.map(MachineId::parse)).orElse(null));
    }

    private static Optional<Base> base(MachineParams params) {
        Optional<Base> base = Refusal.inField("base", () -> given(params.base()).map(Base::parse));
        Optional<Base> series =
                Refusal.inField("series", () -> given(params.series()).map(Base::parse));
        if (base.isPresent() && series.isPresent() && !base.equals(series)) {
            throw invalid(
                    "series", "series " + params.series() + " is not base " + params.base() + ": give one of them");
        }
        return base.or(() -> series);
    }

    private static @Nullable Instance existing(MachineParams params) {
        String id = given(params.instanceId()).orElse(null);
        if (id == null) {
            if (given(params.nonce()).isPresent()
                    || given(params.hardware()).isPresent()
                    || !params.addresses().isEmpty()) {
                throw invalid(
                        "instanceId",
                        "nonce, hardware and addresses describe an existing machine, and need its instanceId");
            }
            return null;
        }
        if (given(params.nonce()).isEmpty()) {
            throw invalid("nonce", "an instanceId needs a nonce");
        }
        SpecLimits.names("instanceId", List.of(id));
        SpecLimits.names("addresses", params.addresses());
        Constraints hardware = Refusal.inField("hardware", () -> Constraints.read(params.hardware()));
        return new Instance(id, params.addresses(), hardware.values().isEmpty() ? null : hardware, null);
    }

    private static void checkRecordable(MachineSpec spec) {
        SpecLimits.check(spec);
        if (!spec.volumes().isEmpty() || spec.userData() != null) {
            throw invalid(
                    spec.userData() == null ? "disks" : "userData",
                    "an existing machine cannot be given disks or user data");
        }
    }

    private static boolean hostsUnits(List<String> jobs) {
        for (String job : jobs) {
            if (!JOBS.contains(job)) {
                throw invalid("jobs", "unknown job \"" + job + "\": the jobs are " + String.join(" and ", JOBS));
            }
        }
        return jobs.isEmpty() || jobs.contains(HOST_UNITS);
    }

    private static Optional<String> given(@Nullable String text) {
        return Optional.ofNullable(Strings.emptyToNull(text));
    }

    private static Refusal invalid(String field, String message) {
        return Fault.of(ErrorCode.INVALID_MACHINE, message).withField(field).refusal();
    }
}
