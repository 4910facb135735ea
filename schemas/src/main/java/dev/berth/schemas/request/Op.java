package dev.berth.schemas.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.berth.schemas.error.Refusal;
import dev.berth.schemas.text.Names;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a request asks for. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "op")
public sealed interface Op {
    /** The op's name on the wire. */
    default String name() {
        return getClass().getAnnotation(JsonTypeName.class).value();
    }

    @JsonTypeName("add-model")
    record AddModel(
            @Nullable String provider,
            @Nullable String base,
            @Nullable String constraints,
            @Nullable Integer maxMachines)
            implements Op {
        public AddModel {
            Fields.atLeast("maxMachines", maxMachines, 0);
        }
    }

    @JsonTypeName("destroy-model")
    record DestroyModel() implements Op {}

    @JsonTypeName("add-machines")
    record AddMachines(
            List<MachineParams> machines,
            boolean atomic,
            @Nullable Duration ttl) implements Op {
        public AddMachines {
            machines = Fields.list(machines);
            if (machines.isEmpty()) {
                throw Refusal.invalid("machines", "machines needs at least one entry");
            }
            Limits.checkItems(
                    "machines",
                    machines.stream().mapToLong(MachineParams::copies).sum());
            Fields.within("ttl", ttl, Limits.MAX_TTL);
        }
    }

    /** Removes the listed machines, or else those that match every part of the selector. */
    @JsonTypeName("remove-machines")
    record RemoveMachines(
            List<String> machines,
            Map<String, String> labels,
            @Nullable String request,
            boolean force,
            boolean keepInstance)
            implements Op {
        public RemoveMachines {
            machines = Fields.list(machines);
            labels = Fields.sorted(labels);
            if (machines.isEmpty() == (labels.isEmpty() && request == null)) {
                throw Refusal.invalid("machines", "give either machines, or a selector: labels (not empty) or request");
            }
            Limits.checkItems("machines", machines.size());
            if (request != null) {
                Names.REQUEST.check("request", request);
            }
        }
    }

    /** Lifts {@code protect}, so that the machines, and the units of the applications, can be removed. */
    @JsonTypeName("unprotect")
    record Unprotect(List<String> machines, List<String> applications) implements Op {
        public Unprotect {
            machines = Fields.list(machines);
            applications = Fields.list(applications);
            if (machines.isEmpty() && applications.isEmpty()) {
                throw Refusal.invalid("machines", "give machines or applications");
            }
            applications.forEach(name -> Names.APPLICATION.check("applications", name));
            Limits.checkItems("machines", machines.size() + (long) applications.size());
        }
    }

    @JsonTypeName("renew")
    record Renew(String request, Duration ttl) implements Op {
        public Renew {
            Names.REQUEST.check("request", request);
            Fields.within("ttl", Fields.required("ttl", ttl), Limits.MAX_TTL);
        }
    }

    @JsonTypeName("add-units")
    record AddUnits(
            String application,
            @Nullable Integer count,
            List<String> to,
            @Nullable String base,
            @Nullable String constraints,
            List<String> networks,
            @Nullable String image,
            @Nullable String userData,
            @Nullable Duration ttl)
            implements Op {
        public AddUnits {
            Names.APPLICATION.check("application", application);
            Fields.atLeast("count", count, 1);
            Limits.checkItems("count", requireNonNullElse(count, 1));
            to = Fields.list(to);
            networks = Fields.list(networks);
            Fields.within("ttl", ttl, Limits.MAX_TTL);
        }

        public int copies() {
            return requireNonNullElse(count, 1);
        }
    }

    @JsonTypeName("remove-units")
    record RemoveUnits(List<String> units) implements Op {
        public RemoveUnits {
            units = Fields.list(units);
            if (units.isEmpty()) {
                throw Refusal.invalid("units", "units needs at least one entry");
            }
            Limits.checkItems("units", units.size());
        }
    }

    @JsonTypeName("remove-application")
    record RemoveApplication(String application) implements Op {
        public RemoveApplication {
            Names.APPLICATION.check("application", application);
        }
    }

    /** Moves the unit count to {@code units} or by {@code delta}, within bounds and not twice in one cooldown. */
    @JsonTypeName("scale")
    record Scale(
            String application,
            @Nullable Integer units,
            @Nullable Integer delta,
            @Nullable Integer min,
            @Nullable Integer max,
            @Nullable Duration cooldown)
            implements Op {
        public Scale {
            Names.APPLICATION.check("application", application);
            if ((units == null) == (delta == null)) {
                throw Refusal.invalid("units", "give either units or delta");
            }
            Fields.atLeast("units", units, 0);
            Fields.atLeast("min", min, 0);
            Fields.atLeast("max", max, requireNonNullElse(min, 0));
            if (cooldown != null && !cooldown.isZero()) {
                Fields.within("cooldown", cooldown, Limits.MAX_TTL);
            }
        }
    }

    /**
     * Makes a stack match a bundle.
     *
     * @param bundle the file's text, and {@code source} its name for messages
     * @param overlaySources the overlays' names for messages, if they have any
     * @param force takes over fields that other managers own
     */
    @JsonTypeName("apply")
    record Apply(
            String stack,
            String bundle,
            @Nullable String source,
            List<String> overlays,
            List<String> overlaySources,
            boolean force,
            boolean allowDestroy,
            @Nullable Long ifRevision)
            implements Op {
        public Apply {
            Names.STACK.check("stack", stack);
            Fields.required("bundle", bundle);
            checkSource("source", source);
            overlays = Fields.list(overlays);
            overlaySources = Fields.list(overlaySources);
            overlaySources.forEach(name -> checkSource("overlaySources", name));
            if (!overlaySources.isEmpty() && overlaySources.size() != overlays.size()) {
                throw Refusal.invalid("overlaySources", "overlaySources needs one name for each overlay");
            }
        }

        public Apply guarded(boolean allowDestroy, @Nullable Long ifRevision) {
            return new Apply(stack, bundle, source, overlays, overlaySources, force, allowDestroy, ifRevision);
        }

        private static void checkSource(String field, @Nullable String name) {
            if (name != null && name.length() > Limits.SOURCE_CHARACTERS) {
                throw Refusal.invalid(field, "a file's name is limited to " + Limits.SOURCE_CHARACTERS + " characters");
            }
        }
    }

    @JsonTypeName("destroy-stack")
    record DestroyStack(String stack, @Nullable Long ifRevision) implements Op {
        public DestroyStack {
            Names.STACK.check("stack", stack);
        }
    }

    /** Reads the provider and reports drift: for one stack's machines, or else for all of the model's. */
    @JsonTypeName("refresh")
    record Refresh(@Nullable String stack) implements Op {
        public Refresh {
            if (stack != null) {
                Names.STACK.check("stack", stack);
            }
        }
    }

    @JsonTypeName("block")
    record Block(BlockLevel level, @Nullable String message) implements Op {
        public Block {
            Fields.required("level", level);
            if (message != null && message.length() > Limits.BLOCK_MESSAGE_CHARACTERS) {
                throw Refusal.invalid(
                        "message", "message is limited to " + Limits.BLOCK_MESSAGE_CHARACTERS + " characters");
            }
        }
    }

    /** Lifts the block of that level, or every block if none is given. */
    @JsonTypeName("unblock")
    record Unblock(@Nullable BlockLevel level, @Nullable String message) implements Op {}

    @JsonTypeName("cancel")
    record Cancel(String request) implements Op {
        public Cancel {
            Names.REQUEST.check("request", request);
        }
    }

    @JsonTypeName("retry")
    record Retry(String request) implements Op {
        public Retry {
            Names.REQUEST.check("request", request);
        }
    }
}
