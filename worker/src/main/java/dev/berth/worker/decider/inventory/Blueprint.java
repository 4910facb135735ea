package dev.berth.worker.decider.inventory;

import com.google.common.collect.Sets;
import dev.berth.worker.action.MachineSpec;
import dev.berth.worker.decider.ownership.OwnedFields;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the like machines of one request share. It is stored once, however many there are.
 *
 * @param application the one whose unit they were made for
 * @param fields for machines that a stack declares, their settings as their managers gave them
 */
public record Blueprint(
        MachineSpec spec,
        Set<Trait> traits,
        Provenance provenance,
        @Nullable String application,
        @Nullable OwnedFields fields) {
    /** How Berth treats a machine, beyond what its provider is told. */
    public enum Trait {
        PROTECTED,
        /** Its jobs lack {@code host-units}. */
        TAKES_NO_UNITS,
        /** Made for a unit or a container, and so removed when the last of those leaves it. */
        FOR_TENANT,
        /** It existed already, so Berth never destroys its instance. */
        RECORDED
    }

    public Blueprint {
        traits = Sets.immutableEnumSet(traits);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public Blueprint withSpec(MachineSpec spec) {
        return new Blueprint(spec, traits, provenance, application, fields);
    }

    public Blueprint from(Provenance provenance) {
        return new Blueprint(spec, traits, provenance, application, fields);
    }

    /** For the machine that is made only to host a container of this blueprint. */
    public Blueprint forHost(MachineSpec host) {
        Set<Trait> kept = Sets.difference(traits, Set.of(Trait.PROTECTED));
        return new Blueprint(
                host, fields == null ? kept : Sets.union(kept, Set.of(Trait.FOR_TENANT)), provenance, null, null);
    }

    public Blueprint without(Trait trait) {
        return new Blueprint(spec, Sets.difference(traits, Set.of(trait)), provenance, application, fields);
    }
}
